import { preferences } from './storage';

// Each sound is a run of short notes, in hertz.
const NOTES = {
  move: [330],
  capture: [220, 165],
  check: [440, 587],
  start: [392, 523],
  end: [523, 392, 330],
  hurry: [880, 880],
};
const NOTE_SECONDS = 0.07;

let audio: AudioContext | undefined;

export function playSound(name: keyof typeof NOTES): void {
  if (!preferences.value.sound || !navigator.userActivation.hasBeenActive) return;
  const context = (audio ??= new AudioContext());
  NOTES[name].forEach((frequency, index) => {
    const start = context.currentTime + index * NOTE_SECONDS;
    const tone = new OscillatorNode(context, { type: 'triangle', frequency });
    const volume = new GainNode(context, { gain: 0 });
    volume.gain.setValueAtTime(0.18, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 1.5 * NOTE_SECONDS);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + 1.5 * NOTE_SECONDS);
  });
}

export function playMoveSound(san: string): void {
  playSound(san.includes('+') ? 'check' : san.includes('x') ? 'capture' : 'move');
}
