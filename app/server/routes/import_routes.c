// The calls that import games into the caller's library, in pieces.
#include "io/input.h"
#include "io/json.h"
#include "rules/variants.h"
#include "server/routes/call.h"

static bool read_format(const json_t *arguments, UploadFormat *format, Error *error) {
    const char *variant = NULL;
    const char *language = NULL;
    bool is_compressed = argument_is_given(arguments, "compression");
    *format = (UploadFormat){is_compressed ? 0 : NO_COMPRESSION};
    return (!is_compressed ||
            argument_choice(arguments, "compression", COMPRESSIONS, &format->compression, error)) &&
           argument_text(arguments, "encoding", &format->encoding, error) &&
           input_check_encoding(format->encoding, error) &&
           argument_text(arguments, "variant", &variant, error) &&
           (!variant || (format->rules = variant_named(variant, error))) &&
           argument_text(arguments, "language", &language, error) &&
           language_read(language, &format->language, error);
}

static json_t *import_begin(Call *call) {
    UploadFormat format;
    if (!read_format(call->arguments, &format, &call->error)) {
        return NULL;
    }
    call->status = HTTP_UNAVAILABLE;
    const char *id = upload_begin(call->site->uploads, &call->player, &format, &call->error);
    return id ? json_pack("{ss}", "import", id) : NULL;
}

typedef struct ImportCall {
    UploadWaiter waiter; // first, so that its task leads back here
    LateReply reply;
} ImportCall;

static void send_report(LibraryTask *task) {
    ImportCall *pending = (ImportCall *)task;
    g_autofree char *report = json_dumps(pending->waiter.report, JSON_COMPACT);
    late_reply_send(&pending->reply, &(CallOutcome){report});
    json_decref(pending->waiter.report);
    g_free(pending);
}

static UploadWaiter *await_report(Call *call) {
    ImportCall *pending = g_new0(ImportCall, 1);
    pending->waiter.task.finish = send_report;
    if (!late_reply_begin(&pending->reply, call)) {
        g_free(pending);
        return NULL;
    }
    return &pending->waiter;
}

static Upload *find_upload(Call *call) {
    const char *id = "";
    if (!argument_required(call->arguments, "import", &call->error) ||
        !argument_text(call->arguments, "import", &id, &call->error)) {
        return NULL;
    }
    Upload *upload = upload_find(call->site->uploads, &call->player, id);
    if (!upload) {
        call->status = HTTP_NOT_FOUND;
        error_set(&call->error, "you have no import \"%.40s\"; begin again", id);
    }
    return upload;
}

static GBytes *read_piece(Call *call) {
    const char *text = "";
    if (call->bytes) {
        return g_bytes_ref(call->bytes);
    }
    return argument_required(call->arguments, "text", &call->error) &&
                   argument_text(call->arguments, "text", &text, &call->error)
               ? g_bytes_new(text, strlen(text))
               : NULL;
}

static json_t *add_piece(Call *call) {
    Upload *upload = find_upload(call);
    g_autoptr(GBytes) piece = upload ? read_piece(call) : NULL;
    if (piece && !upload_has_room(upload)) {
        call->status = HTTP_CONFLICT;
        error_set(&call->error, "the last piece has not been answered, or the import has ended");
        return NULL;
    }
    UploadWaiter *waiter = piece ? await_report(call) : NULL;
    if (!waiter) {
        return NULL;
    }
    call->is_paced = true;
    upload_add(upload, piece, waiter);
    return json_null();
}

static json_t *conclude(Call *call, void (*end)(Upload *upload, UploadWaiter *waiter)) {
    Upload *upload = find_upload(call);
    UploadWaiter *waiter = upload ? await_report(call) : NULL;
    if (!waiter) {
        return NULL;
    }
    end(upload, waiter);
    return json_null();
}

static json_t *import_end(Call *call) {
    return conclude(call, upload_end);
}

static json_t *import_cancel(Call *call) {
    return conclude(call, upload_cancel);
}

const Route IMPORT_ROUTES[] = {
    {"import_begin", import_begin, "compression encoding variant language", NEEDS_PLAYER},
    {"import_add", add_piece, "import text", NEEDS_PLAYER},
    {"import_end", import_end, "import", NEEDS_PLAYER},
    {"import_cancel", import_cancel, "import", NEEDS_PLAYER},
    {NULL},
};
