// Unpacks a compressed file for the page, since browsers can do so only for gzip.
#include "io/input.h"
#include "server/routes/arguments.h"

static json_t *unpack(Call *call) {
    const char *text = "";
    int kind = 0;
    Error *error = &call->error;
    if (!argument_required(call->arguments, "compression", error) ||
        !argument_choice(call->arguments, "compression", COMPRESSIONS, &kind, error) ||
        !argument_text(call->arguments, "base64", &text, error)) {
        return NULL;
    }
    gsize size;
    g_autofree guchar *packed = g_base64_decode(text, &size);
    g_autoptr(GByteArray) plain = g_byte_array_set_size(g_byte_array_new(), MAX_MESSAGE + 1);
    ssize_t length = input_decompress(kind, packed, size, plain->data, plain->len);
    if (length <= 0) {
        return result_of(
            FAIL(error, "the %s data is empty, damaged or cut short", COMPRESSIONS[kind]));
    }
    if (length > MAX_MESSAGE) {
        call->status = HTTP_TOO_LARGE;
        return result_of(
            FAIL(error, "unpacked, it is larger than the limit of %d MB", MAX_MESSAGE >> 20));
    }
    g_autofree char *encoded = g_base64_encode(plain->data, (gsize)length);
    return json_pack("{ss}", "base64", encoded);
}

const Route UNPACK_ROUTES[] = {
    {"unpack", unpack, "compression base64"},
    {NULL},
};
