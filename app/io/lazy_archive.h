// The functions of libarchive that the program calls.
#pragma once

#include <archive.h>

#include "io/lazy_library.h"

extern LazyLibrary libarchive;

#define archive_error_string LAZY(libarchive, archive_error_string)
#define archive_filter_bytes LAZY(libarchive, archive_filter_bytes)
#define archive_filter_code LAZY(libarchive, archive_filter_code)
#define archive_filter_count LAZY(libarchive, archive_filter_count)
#define archive_read_append_filter LAZY(libarchive, archive_read_append_filter)
#define archive_read_data_block LAZY(libarchive, archive_read_data_block)
#define archive_read_free LAZY(libarchive, archive_read_free)
#define archive_read_new LAZY(libarchive, archive_read_new)
#define archive_read_next_header LAZY(libarchive, archive_read_next_header)
#define archive_read_open LAZY(libarchive, archive_read_open)
#define archive_read_support_filter_bzip2 LAZY(libarchive, archive_read_support_filter_bzip2)
#define archive_read_support_filter_gzip LAZY(libarchive, archive_read_support_filter_gzip)
#define archive_read_support_filter_xz LAZY(libarchive, archive_read_support_filter_xz)
#define archive_read_support_filter_zstd LAZY(libarchive, archive_read_support_filter_zstd)
#define archive_read_support_format_empty LAZY(libarchive, archive_read_support_format_empty)
#define archive_read_support_format_raw LAZY(libarchive, archive_read_support_format_raw)
