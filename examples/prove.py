#!/usr/bin/env python3
"""Drives libtremolo through ctypes: finds a mate, then proves a win and checks the proof.

    python3 prove.py [LIBRARY]

LIBRARY is the path of libtremolo.so or libtremolo.dll, if that is not installed.
"""
import ctypes.util
import os
import sys
import tempfile
from contextlib import contextmanager
from ctypes import (CDLL, POINTER, Structure, c_bool, c_char, c_char_p, c_double, c_int, c_uint64,
                    c_void_p, string_at)

# These mirror tremolo/tremolo.h.
MATE_SHORTEST = 1
VERDICTS = ["unknown", "win", "loss", "draw"]


class Error(Structure):
    _fields_ = [("message", c_char * 512)]


class Mate(Structure):
    _fields_ = [("verdict", c_int), ("none_within", c_int), ("is_shortest", c_bool),
                ("is_complete", c_bool), ("nodes", c_uint64)]


class Solution(Structure):
    _fields_ = [("verdict", c_int), ("move", c_char * 8), ("wins_in", c_int), ("nodes", c_uint64)]


class Claim(Structure):
    _fields_ = [("verdict", c_int), ("move", c_char * 8), ("wins_in", c_int),
                ("is_at_least", c_bool), ("needs_tables", c_bool), ("positions", c_uint64)]


# The result and the arguments before the error. A string that the library returns is a c_void_p,
# because c_char_p would lose the pointer that trm_free needs.
SIGNATURES = {
    "game_new": (c_void_p, c_char_p, c_char_p),
    "game_play": (c_bool, c_void_p, c_char_p),
    "game_fen": (c_void_p, c_void_p),
    "engine_new": (c_void_p,),
    "engine_find_mate": (c_void_p, c_void_p, c_void_p, c_int, c_int, c_double, c_uint64,
                         POINTER(Mate)),
    "solver_new": (c_void_p, c_void_p, c_void_p, c_int, c_int),
    "solver_solve": (c_bool, c_void_p, c_double, c_uint64, POINTER(Solution)),
    "solver_save_proof": (c_bool, c_void_p, c_char_p),
    "proof_check": (c_void_p, c_char_p, c_void_p),
    "proof_claim": (c_void_p, c_void_p, c_int, POINTER(Claim)),
}


class Tremolo:
    def __init__(self, path):
        self.library = CDLL(path)

    def call(self, name, *arguments):
        """Calls trm_NAME, and raises its error."""
        function = getattr(self.library, "trm_" + name)
        function.restype, *parameters = SIGNATURES[name]
        function.argtypes = [*parameters, POINTER(Error)]
        error = Error()
        result = function(*(a.encode() if isinstance(a, str) else a for a in arguments), error)
        if not result:
            raise RuntimeError(error.message.decode(errors="replace"))
        return result

    def free(self, name, pointer):
        function = getattr(self.library, "trm_" + name)
        function.restype = None
        function(c_void_p(pointer))

    def text(self, name, *arguments):
        pointer = self.call(name, *arguments)
        text = string_at(pointer).decode()
        self.free("free", pointer)
        return text

    @contextmanager
    def handle(self, kind, name, *arguments):
        pointer = self.call(name, *arguments)
        try:
            yield pointer
        finally:
            self.free(kind + "_free", pointer)


def find_mate(trm, variant, fen):
    mate = Mate()
    with trm.handle("game", "game_new", variant, fen) as game, \
         trm.handle("engine", "engine_new") as engine:
        moves = trm.text("engine_find_mate", engine, game, MATE_SHORTEST, 1, 0, 1_000_000, mate)
    print(("Shortest mate:" if mate.is_shortest else "Mate:") if moves else "No mate found.", moves)


def prove(trm, moves, path):
    with trm.handle("game", "game_new", "losing", None) as game:
        trm.call("game_play", game, moves)
        with trm.handle("solver", "solver_new", game, None, 1, 64) as solver:
            trm.call("solver_solve", solver, 0, 10_000_000, Solution())
            trm.call("solver_save_proof", solver, path)


def check(trm, path):
    claim = Claim()
    with trm.handle("proof", "proof_check", path, None) as proof, \
         trm.handle("game", "proof_claim", proof, 0, claim) as game:
        print(f"{trm.text('game_fen', game)} is a {VERDICTS[claim.verdict]} in {claim.wins_in}"
              f" by {claim.move.decode()}; {claim.positions} positions were checked.")


def main():
    path = sys.argv[1] if len(sys.argv) > 1 else ctypes.util.find_library("tremolo")
    if not path:
        sys.exit("libtremolo is not installed; give its path")
    try:
        trm = Tremolo(os.path.abspath(path) if os.path.exists(path) else path)
    except OSError as error:
        sys.exit(f"cannot load libtremolo: {error}")
    find_mate(trm, "italian", "5K1k/7p/8/8/8/8/3N4/8 w - - 0 3")
    with tempfile.TemporaryDirectory() as folder:
        proof = os.path.join(folder, "e4.proof")
        prove(trm, "e4", proof)
        check(trm, proof)


if __name__ == "__main__":
    main()
