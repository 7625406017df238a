//! Taking records out of the viewer, and knowing a file again.

use serde::{Deserialize, Serialize};

use super::{FileId, Place};

/// Which records to take.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    /// All of the included files, whatever the view.
    Log,
    /// The shown records, with collapsed repeats.
    View,
    /// Those of the view from one to another, inclusive and in either order.
    Between(Place, Place),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ExportForm {
    /// The bytes of the physical lines.
    Original,
    /// A [`super::LogRecord`] on each line.
    JsonLines,
    /// With the view's columns.
    Csv,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExportPage {
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    pub next: Option<u32>,
    /// Records in the whole export.
    pub total: u32,
}

/// Records for someone else, with the words that go with them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShareSpec {
    pub part: Part,
    pub form: ShareForm,
    pub masking: Masking,
    /// Such as the query. They are masked like the records, and so is any secret of the records that they quote.
    pub texts: Vec<String>,
    pub notes: Vec<Note>,
    /// The most text that the caller can use, in bytes.
    pub limit: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ShareForm {
    /// File by file, as text that opens as the same records: see [`crate::parse::extract`].
    Extract,
    /// In the view's order, each line after its number and without colour codes.
    Numbered,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Masking {
    Off,
    Secrets,
    /// Secrets, and stand-ins for addresses, host names and e-mail.
    StandIns,
}

/// With no text, it is a mark.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub place: Place,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SharePage {
    Text {
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
        /// That of its first record. A page of an extract is of one file.
        file: FileId,
        next: u32,
        total: u32,
    },
    End(Shared),
    /// The records are over [`ShareSpec::limit`].
    TooLarge,
}

/// What goes with the records, masked like them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shared {
    pub records: u32,
    /// The files that the records are from, with their names.
    pub files: Vec<(FileId, String)>,
    pub texts: Vec<String>,
    /// Only those on the records.
    pub notes: Vec<Note>,
    pub masked: Vec<Tally>,
}

/// What was masked of one kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub kind: MaskedKind,
    pub count: u32,
    /// The first few, each once: a key's name, a description or a stand-in. Never a part of what was masked.
    pub previews: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum MaskedKind {
    PrivateKey,
    Jwt,
    /// The key or token of a cloud, forge or other service, known by its shape.
    ServiceKey,
    /// Bearer and basic credentials.
    Authorization,
    UrlPassword,
    /// The value of a key with a secret's name.
    NamedSecret,
    Address,
    Host,
    Email,
}

impl MaskedKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::PrivateKey => "Private keys",
            Self::Jwt => "JSON web tokens",
            Self::ServiceKey => "Cloud and service keys",
            Self::Authorization => "Bearer and basic credentials",
            Self::UrlPassword => "Passwords in URLs",
            Self::NamedSecret => "Passwords, tokens and keys by name",
            Self::Address => "IP addresses",
            Self::Host => "Host names",
            Self::Email => "E-mail addresses",
        }
    }
}

/// Tells a file by its content, also once more has been appended. Stored notes rely on how it is made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// How long the file was.
    pub bytes: u64,
    /// Hashes of its first bytes, and of samples from all over.
    pub start: String,
    pub samples: String,
}
