// Input passes through three stages, each of which pulls from the one before: read_file,
// read_decompressed (libarchive) and read_converted (iconv). A stage returns what has arrived and
// does not wait to fill its buffer, so that a pipe is answered line by line. The first failure is
// kept, and ends the stream.
#include "io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "io/lazy_archive.h"

LazyLibrary libarchive = {ARCHIVE_PATH};

// libarchive waits for LONGEST_SIGNATURE bytes before it gives any.
enum { BLOCK_SIZE = 1 << 16, LONGEST_SIGNATURE = 14, GZIP_WINDOW = 16 + MAX_WBITS };

enum { ANY_COMPRESSION = NO_COMPRESSION - 1 };

const char *const COMPRESSIONS[] = {"zstd", "gzip", "bzip2", "xz", NULL};

typedef struct ByteRange {
    char *start;
    size_t size;
} ByteRange;

struct InputStream {
    int descriptor; // or -1 with a feed
    InputFeed *feed;
    void *context;
    int compression;
    const Stop *stop;
    bool has_begun;
    bool has_ended; // a terminal says so only once
    Error failure;  // once it has a message, nothing more is read

    char block[BLOCK_SIZE]; // of the file's own bytes
    ByteRange first;        // the first block, until it is passed on
    int64_t size_read;

    struct archive *archive; // NULL where bytes pass as they arrive
    ByteRange decompressed;  // and not yet passed on
    bool is_drained;
    z_stream gzip; // libarchive skips gzip's checksums, so zlib reads along to check them
    bool fails_gzip_check;

    GIConv converter; // or NULL
    ByteRange unconverted;
    char encoded[BLOCK_SIZE];
};

static bool open_converter(const char *encoding, GIConv *converter, Error *error) {
    *converter = encoding ? g_iconv_open("UTF-8", encoding) : NULL;
    return (intptr_t)*converter != -1 ||
           FAIL(error, "--encoding: iconv does not know \"%.40s\"", encoding);
}

bool input_check_encoding(const char *encoding, Error *error) {
    GIConv converter;
    if (!open_converter(encoding, &converter, error)) {
        return false;
    }
    g_clear_pointer(&converter, g_iconv_close);
    return true;
}

bool input_open(Input *input, const char *path, const char *encoding, Error *error) {
    GIConv converter;
    if (!open_converter(encoding, &converter, error)) {
        return false;
    }
    int descriptor = strcmp(path, "-") == 0 ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        error_set(error, "%s", g_strerror(errno));
        g_clear_pointer(&converter, g_iconv_close);
        return false;
    }
    *input = (Input){g_new0(InputStream, 1)};
    input->stream->descriptor = descriptor;
    input->stream->converter = converter;
    return true;
}

bool input_open_feed(Input *input, InputFeed *feed, void *context, int compression,
                     const char *encoding, Error *error) {
    GIConv converter;
    if (!open_converter(encoding, &converter, error)) {
        return false;
    }
    InputStream *stream = g_new0(InputStream, 1);
    *input = (Input){stream};
    stream->descriptor = -1;
    stream->feed = feed;
    stream->context = context;
    stream->compression = compression;
    stream->converter = converter;
    return true;
}

int input_percent_read(const Input *input) {
    int descriptor = input->stream->descriptor;
    struct stat file;
    off_t place = lseek(descriptor, 0, SEEK_CUR);
    bool has_size = place >= 0 && fstat(descriptor, &file) == 0 && file.st_size > 0;
    return has_size ? (int)(100 * MIN(place, file.st_size) / file.st_size) : -1;
}

static void close_archive(InputStream *stream) {
    if (stream->archive) {
        archive_read_free(stream->archive);
        inflateEnd(&stream->gzip);
    }
}

void input_close(Input *input) {
    InputStream *stream = input->stream;
    close_archive(stream);
    g_clear_pointer(&stream->converter, g_iconv_close);
    if (!stream->feed && stream->descriptor != STDIN_FILENO) {
        close(stream->descriptor);
    }
    g_clear_pointer(&input->stream, g_free);
}

static bool arrives(const InputStream *stream, Microseconds timeout) {
    GPollFD watched = {stream->descriptor, G_IO_IN};
    return g_poll(&watched, 1, (int)(timeout / MILLISECOND)) > 0;
}

static ssize_t take(ByteRange *range, char *buffer, size_t capacity) {
    size_t count = MIN(capacity, range->size);
    memmove(buffer, range->start, count);
    *range = (ByteRange){range->start + count, range->size - count};
    return (ssize_t)count;
}

// Gives what has arrived, and does not wait for more. Like the other readers here it returns the
// count, or -1 with the stream's `failure`.
static ssize_t read_file(InputStream *stream, char *buffer, size_t capacity) {
    if (stream->first.size > 0) {
        return take(&stream->first, buffer, capacity);
    }
    if (stream->has_ended) {
        return 0;
    }
    if (stream->feed) {
        size_t count = 0;
        bool is_read = stream->feed(stream->context, buffer, capacity, &count, &stream->failure);
        stream->has_ended = count == 0;
        return is_read ? (ssize_t)count : -1;
    }
    // A pipe may keep us waiting, and its reader should not wait for the answers so far.
    fflush(stdout);
    for (bool has_arrived = false; stream->stop && !has_arrived;) {
        has_arrived = arrives(stream, 50 * MILLISECOND);
        if (stop_is_due(stream->stop)) {
            error_set(&stream->failure, "stopped");
            return -1;
        }
    }
    ssize_t count = TEMP_FAILURE_RETRY(read(stream->descriptor, buffer, capacity));
    if (count < 0) {
        error_set(&stream->failure, "%s", g_strerror(errno));
    }
    stream->has_ended = count == 0;
    return count;
}

static void check_gzip(InputStream *stream, size_t size) {
    z_stream *gzip = &stream->gzip;
    gzip->next_in = (Bytef *)stream->block;
    gzip->avail_in = (uInt)size;
    while (gzip->avail_in > 0 && !stream->fails_gzip_check) {
        Bytef unused[BLOCK_SIZE];
        gzip->next_out = unused;
        gzip->avail_out = sizeof unused;
        int status = inflate(gzip, Z_NO_FLUSH);
        stream->fails_gzip_check = (status == Z_STREAM_END ? inflateReset(gzip) : status) != Z_OK;
    }
}

static la_ssize_t feed_archive(struct archive *archive, void *context, const void **block) {
    (void)archive;
    InputStream *stream = context;
    ssize_t count = read_file(stream, stream->block, BLOCK_SIZE);
    if (count > 0) {
        stream->size_read += count;
        check_gzip(stream, (size_t)count);
    }
    *block = stream->block;
    return count;
}

static bool refuse_compressed(InputStream *stream, const char *cause) {
    if (!stream->failure.message[0]) {
        error_set(&stream->failure, "cannot decompress it, so it may be cut short or damaged: %s",
                  cause ? cause : "its end is missing");
    }
    return false;
}

// A filter that is not built into libarchive warns that it would start a program.
static bool add_filters(struct archive *archive, int compression) {
    static const int FILTERS[] = {ARCHIVE_FILTER_ZSTD, ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_BZIP2,
                                  ARCHIVE_FILTER_XZ};
    if (compression != ANY_COMPRESSION) {
        return archive_read_append_filter(archive, FILTERS[compression]) == ARCHIVE_OK;
    }
    return archive_read_support_filter_zstd(archive) == ARCHIVE_OK &&
           archive_read_support_filter_gzip(archive) == ARCHIVE_OK &&
           archive_read_support_filter_bzip2(archive) == ARCHIVE_OK &&
           archive_read_support_filter_xz(archive) == ARCHIVE_OK;
}

static bool open_archive(InputStream *stream, int compression) {
    if (!lazy_library_load(&libarchive, &stream->failure)) {
        return false;
    }
    struct archive *archive = stream->archive = archive_read_new();
    if (!archive || inflateInit2(&stream->gzip, GZIP_WINDOW) != Z_OK) {
        return FAIL_MEMORY(&stream->failure);
    }
    if (!add_filters(archive, compression)) {
        return FAIL(&stream->failure, "libarchive was built without zstd, gzip, bzip2 or xz");
    }
    archive_read_support_format_raw(archive);
    // With a chosen filter, a first block that is cut short would pass for an empty file.
    if (compression == ANY_COMPRESSION) {
        archive_read_support_format_empty(archive);
    }
    struct archive_entry *entry;
    int status = archive_read_open(archive, stream, NULL, feed_archive, NULL);
    status = status == ARCHIVE_OK ? archive_read_next_header(archive, &entry) : status;
    stream->is_drained = status == ARCHIVE_EOF;
    return status >= ARCHIVE_OK || refuse_compressed(stream, archive_error_string(archive));
}

// A short line that comes alone is text, and its writer may be waiting for the answer.
static bool begin(InputStream *stream) {
    stream->has_begun = true;
    if (stream->feed) {
        return stream->compression == NO_COMPRESSION || open_archive(stream, stream->compression);
    }
    ssize_t count = read_file(stream, stream->block, BLOCK_SIZE);
    if (count <= 0) {
        return count == 0;
    }
    stream->first = (ByteRange){stream->block, (size_t)count};
    return (count < LONGEST_SIGNATURE && stream->block[count - 1] == '\n') ||
           open_archive(stream, ANY_COMPRESSION);
}

// libarchive takes a later member with a damaged header for the end of the file.
static bool check_end(InputStream *stream) {
    struct archive *archive = stream->archive;
    int outermost = archive_filter_code(archive, archive_filter_count(archive) - 2);
    if (outermost == ARCHIVE_FILTER_GZIP && stream->fails_gzip_check) {
        return refuse_compressed(stream, stream->gzip.msg);
    }
    if (archive_filter_bytes(archive, -1) < stream->size_read) {
        return refuse_compressed(stream, "other bytes follow the compressed data");
    }
    return !stream->failure.message[0];
}

static bool decompress_block(InputStream *stream) {
    struct archive *archive = stream->archive;
    const void *start = NULL;
    size_t size = 0;
    int status = stream->is_drained
                     ? ARCHIVE_EOF
                     : archive_read_data_block(archive, &start, &size, &(int64_t){0});
    stream->decompressed = (ByteRange){(char *)start, size};
    stream->is_drained = status == ARCHIVE_EOF;
    if (status < ARCHIVE_OK) {
        return refuse_compressed(stream, archive_error_string(archive));
    }
    return !stream->is_drained || check_end(stream);
}

static ssize_t read_decompressed(InputStream *stream, char *buffer, size_t capacity) {
    if (!stream->archive) {
        return read_file(stream, buffer, capacity);
    }
    if (stream->decompressed.size == 0 && !decompress_block(stream)) {
        return -1;
    }
    return stream->decompressed.size > 0 ? take(&stream->decompressed, buffer, capacity) : 0;
}

// A character may straddle two reads, so what iconv leaves is kept for the next.
static ssize_t read_converted(InputStream *stream, char *buffer, size_t capacity) {
    ByteRange *rest = &stream->unconverted;
    for (;;) {
        ByteRange room = {buffer, capacity};
        bool is_invalid = rest->size > 0 &&
                          g_iconv(stream->converter, &rest->start, &rest->size, &room.start,
                                  &room.size) == (gsize)-1 &&
                          errno == EILSEQ;
        if (room.size < capacity) {
            return (ssize_t)(capacity - room.size);
        }
        size_t kept = rest->size > 0 ? (size_t)take(rest, stream->encoded, BLOCK_SIZE) : 0;
        ssize_t count =
            is_invalid ? 0 : read_decompressed(stream, stream->encoded + kept, BLOCK_SIZE - kept);
        if (count == 0 && kept > 0) {
            error_set(&stream->failure, "bytes that are not text in the encoding of --encoding");
            return -1;
        }
        if (count <= 0) {
            return count;
        }
        *rest = (ByteRange){stream->encoded, kept + (size_t)count};
    }
}

bool input_read(void *input, char *buffer, size_t capacity, size_t *count, Error *error) {
    const Input *from = input;
    InputStream *stream = from->stream;
    stream->stop = from->stop;
    if (from->stop && stop_is_due(from->stop)) {
        error_set(&stream->failure, "stopped");
    }
    bool is_ready = !stream->failure.message[0] && (stream->has_begun || begin(stream));
    ssize_t size = !is_ready           ? -1
                   : stream->converter ? read_converted(stream, buffer, capacity)
                                       : read_decompressed(stream, buffer, capacity);
    *count = (size_t)MAX(size, 0);
    return size >= 0 || FAIL(error, "%s", stream->failure.message);
}

ssize_t input_decompress(int compression, void *packed, size_t size, void *plain, size_t capacity) {
    g_autofree InputStream *stream = g_new0(InputStream, 1);
    stream->first = (ByteRange){packed, size};
    stream->has_ended = true;
    size_t length = 0;
    ssize_t count = open_archive(stream, compression) ? 1 : -1;
    while (count > 0 && length < capacity) {
        count = read_decompressed(stream, (char *)plain + length, capacity - length);
        length += (size_t)MAX(count, 0);
    }
    close_archive(stream);
    return count < 0 ? -1 : (ssize_t)length;
}
