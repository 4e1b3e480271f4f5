#pragma once

#include <cstddef>

/// Input past these limits is refused. docs/limits.md states them for users.
namespace webkind::limits {

inline constexpr std::size_t kibibyte = 1024;
inline constexpr std::size_t mebibyte = 1024 * kibibyte;

inline constexpr std::size_t url_bytes = 64 * kibibyte;
/// A page, an image or a text file, after decompression.
inline constexpr std::size_t document_bytes = 32 * mebibyte;
inline constexpr std::size_t image_pixels = 64000000;
/// Some formats can only be decoded whole.
inline constexpr std::size_t decoded_image_bytes = 3 * image_pixels;
/// A line of a list or a row of a table.
inline constexpr std::size_t row_bytes = 16 * mebibyte;
/// A longer row of a shard is written back as a string, and is never whole in memory.
inline constexpr std::size_t kept_row_bytes = 64 * mebibyte;
/// A row of Parquet, in all its columns, which may hold images or sound.
inline constexpr std::size_t parquet_row_bytes = 256 * mebibyte;
inline constexpr std::size_t schema_depth = 100;
/// Rows of JSON may have this many different keys where each row has only a few of them.
inline constexpr std::size_t sparse_columns = 1024;
/// A batch ends once its items have this many bytes. No more are read while all batches under way
/// have `bytes_under_way`, and `batch_bytes` more for each thread.
inline constexpr std::size_t batch_bytes = mebibyte;
inline constexpr std::size_t bytes_under_way = 24 * mebibyte;
/// On one page: forms, their fields, and those together with their options and runs of text.
inline constexpr std::size_t forms = 10000;
inline constexpr std::size_t form_fields = 50000;
inline constexpr std::size_t form_pieces = 200000;
/// The elements and texts of a page and its frames, where its forms are read.
inline constexpr std::size_t form_tree_nodes = 4000000;
/// Frames that are nested deeper are not read.
inline constexpr std::size_t frame_depth = 8;
/// What the records of one page's forms repeat in all: addresses, and the columns that are kept.
inline constexpr std::size_t repeated_form_bytes = 128 * mebibyte;
/// Elements that are nested deeper count as part of the one at this depth.
inline constexpr std::size_t element_depth = 256;
/// Past these, the rest of a tag's attributes, of a page's links, of a robots.txt and of a
/// sitemap's URLs is not read.
inline constexpr std::size_t attributes = 256;
inline constexpr std::size_t links = 5000;
inline constexpr std::size_t robots_bytes = 512 * kibibyte;
inline constexpr std::size_t sitemap_urls = 50000;
inline constexpr std::size_t sitemap_bytes = 50 * mebibyte;
/// The automaton of one list's regular expressions.
inline constexpr std::size_t pattern_bytes = 256 * mebibyte;

/// While a list is fetched: its rows that wait for their turn, and as much again of the records
/// that wait for earlier ones.
inline constexpr std::size_t read_ahead_bytes = 96 * mebibyte;

/// What the browser may request while it draws one page: the number, and their bytes in all.
inline constexpr std::size_t render_requests = 200;
inline constexpr std::size_t render_bytes = 64 * mebibyte;

/// The pages that are read of one site.
inline constexpr std::size_t site_pages = 3;
/// The subdomains of one domain that a run fetches for a log, unless they are a platform's sites.
inline constexpr std::size_t log_subdomains = 20;

/// A report's table has this many rows at most. Its charts count all records.
inline constexpr std::size_t report_rows = 100000;
inline constexpr std::size_t columns = 16384;
/// A part of a ZIP file may unpack to this many times the file's size, beyond `document_bytes`.
inline constexpr std::size_t zip_ratio = 100;
/// Lines of titles and notes above a table's header.
inline constexpr std::size_t lines_above_header = 50;
inline constexpr std::size_t model_header_bytes = 16 * mebibyte;
/// Brackets and negations within each other, in a rule.
inline constexpr std::size_t rule_depth = 100;
/// The addresses within one URL, as where a redirect leads to an archive's copy of a page.
inline constexpr std::size_t wrapped_addresses = 8;
inline constexpr std::size_t labels = 2000;
/// Of a fastText model: its labels, its buckets, and the words or characters in an n-gram.
inline constexpr std::size_t fasttext_labels = 10000;
inline constexpr std::size_t fasttext_buckets = 100000000;
inline constexpr std::size_t fasttext_ngram = 32;
/// Its quantised vectors may unpack to this many times their size, beyond `document_bytes`.
inline constexpr std::size_t fasttext_ratio = 64;
inline constexpr std::size_t vector_dimensions = 4096;
inline constexpr std::size_t threads = 1024;

}  // namespace webkind::limits
