//! Stack traces. Each language has a reader, and all give the same model.

pub(super) mod dotnet;
mod exceptions;
mod fold;
pub(super) mod go;
pub(super) mod java;
pub(super) mod node;
pub(super) mod python;
pub(super) mod rust;

pub use fold::Run;

use super::{Inspection, is_number};

#[derive(Clone, Debug, PartialEq)]
pub struct Stacks {
    pub language: Language,
    /// Go's `panic: …` or `fatal error: …`, which belongs to no one goroutine.
    pub headline: String,
    /// An exception and then its causes; or the first goroutine and then the largest groups.
    pub stacks: Vec<Stack>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Go,
    Java,
    Python,
    Node,
    Rust,
    DotNet,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stack {
    pub relation: Relation,
    /// The exception with its message, or the goroutines with their state.
    pub heading: String,
    /// How many goroutines share it; otherwise 1.
    pub count: usize,
    /// The innermost call first, whatever the language's own order.
    pub frames: Vec<Frame>,
}

/// What a stack is to those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Relation {
    #[default]
    None,
    Cause,
    /// It was being handled when the one before was raised.
    Context,
    /// Java's suppressed exceptions and their causes; the members of a Python group.
    Attached,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Frame {
    /// In full, without arguments. For a gap, the text that stands for the missing frames.
    pub function: String,
    /// The path, with line and column as far as they are known.
    pub location: String,
    pub origin: Origin,
    /// The call that started the goroutine.
    pub creator: bool,
}

/// Whose code a frame is in, as far as its name and path tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Origin {
    #[default]
    Own,
    Library,
    /// The standard library, and the logging that printed the stack.
    Runtime,
    /// No frame: the producer left some out.
    Gap,
}

impl Stacks {
    /// The stack to read first: the last cause in the chain, else the first stack.
    pub fn focus(&self) -> usize {
        self.root_cause().unwrap_or(0)
    }

    /// The last cause of the first exception.
    pub fn root_cause(&self) -> Option<usize> {
        let chain = self.stacks.iter().enumerate().skip(1).take_while(|(_, stack)| stack.relation != Relation::None);
        chain.filter(|(_, stack)| stack.relation != Relation::Attached).map(|(index, _)| index).last()
    }
}

impl Stack {
    fn new(relation: Relation, heading: &str) -> Self {
        Self { relation, heading: heading.trim().into(), count: 1, frames: Vec::new() }
    }
}

impl Frame {
    fn new(function: &str, location: &str, origin: Origin) -> Self {
        Self { function: function.into(), location: location.into(), origin, creator: false }
    }

    fn gap(text: &str) -> Self {
        Self::new(text, "", Origin::Gap)
    }

    /// The function without its import path, or with only the class of a long dotted name.
    pub fn short_function(&self, language: Language) -> &str {
        let name = &self.function;
        let cut = match language {
            _ if self.origin == Origin::Gap => None,
            Language::Go => name[..name.find(['(', '[']).unwrap_or(name.len())].rfind('/'),
            Language::Java | Language::DotNet => name.rmatch_indices('.').nth(1).map(|(at, _)| at),
            Language::Python | Language::Node | Language::Rust => None,
        };
        &name[cut.map_or(0, |at| at + 1)..]
    }

    /// The location without its directories.
    pub fn short_location(&self) -> &str {
        self.location.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

impl Origin {
    fn of(is_runtime: bool, is_library: bool) -> Self {
        match (is_runtime, is_library) {
            (true, _) => Self::Runtime,
            (_, true) => Self::Library,
            _ => Self::Own,
        }
    }
}

fn found(language: Language, stacks: Vec<Stack>) -> Option<Inspection> {
    (!stacks.is_empty()).then(|| Inspection::Stacks(Stacks { language, headline: String::new(), stacks }))
}

/// Whether `text` starts with one of the space-separated `prefixes`.
fn starts_with_any(text: &str, prefixes: &str) -> bool {
    prefixes.split(' ').any(|prefix| text.starts_with(prefix))
}

/// The path of `path:line` or `path:line:column`.
fn path_of(location: &str) -> Option<&str> {
    let without_number = |text| str::rsplit_once(text, ':').filter(|(_, n)| is_number(n)).map(|(path, _)| path);
    without_number(location).map(|path| without_number(path).unwrap_or(path))
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
