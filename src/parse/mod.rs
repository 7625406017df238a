//! Bytes to records.
//!
//! A line is a stack of layers, peeled from the outside: paste damage (`lines`), envelopes, then the application's
//! format. `reader` groups lines into records. Nothing here fails: unknown text is a record with no time or level.

pub mod ansi;
mod context;
mod continuation;
mod cursor;
pub mod dates;
pub mod envelope;
pub(crate) mod extract;
pub mod format;
mod json;
mod keys;
mod layers;
pub(crate) mod level;
mod lines;
mod pairs;
mod payload;
mod physical;
mod prelude;
mod profile;
mod reader;
mod record;
pub(crate) mod stamp;
mod table;
pub mod value;
mod wrap;

pub(crate) use context::{Context, Fidelity, Field, MAX_RECORD_FIELDS, is_given_name, offset_in};
pub(crate) use continuation::{is_frame, is_frame_location};
pub(crate) use cursor::find;
pub(crate) use physical::{Physical, own_text, partial_contents, spelled_bytes};
pub use profile::Grammar;
pub(crate) use profile::{PROFILE_BYTES, Profile};
pub use reader::{Ending, read};
pub(crate) use reader::{MAX_OPEN_RECORDS, MAX_RECORD_LINES, read_first};
pub use record::Parsed;
pub(crate) use record::{Cut, Record};
use stamp::spelling;
