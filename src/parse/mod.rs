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
pub mod extract;
pub mod format;
mod json;
mod keys;
mod layers;
pub mod level;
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

pub use context::{Context, Fidelity, Field, GIVEN_NAMES, MAX_RECORD_FIELDS, offset_in};
pub use continuation::{is_frame, is_frame_location};
pub use cursor::find;
pub use physical::{Physical, own_text, partial_contents, spelled_bytes};
pub use profile::{Grammar, PROFILE_BYTES, Profile};
pub use reader::{Ending, MAX_OPEN_RECORDS, MAX_RECORD_LINES, read, read_first};
pub use record::{Cut, Parsed, Record};
use stamp::spelling;
