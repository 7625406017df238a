//! Blocks of plain text for issue trackers. Nothing in the text can end its block.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Markup {
    Markdown,
    Jira,
}

const JIRA_TAG: &str = "{noformat";

impl Markup {
    pub fn name(self) -> &'static str {
        ["Markdown", "Jira markup"][self as usize]
    }

    pub fn block(self, text: &str) -> String {
        let text = text.trim_suffix('\n');
        match self {
            Self::Markdown => {
                let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
                let fence = "`".repeat(longest_run.max(2) + 1);
                format!("{fence}text\n{text}\n{fence}\n")
            }
            Self::Jira => {
                // Jira has no escape inside a block, so a zero-width space breaks the one tag that would end it.
                let mut broken = text.to_owned();
                for (at, _) in text.to_ascii_lowercase().rmatch_indices(JIRA_TAG) {
                    broken.insert(at + 1, '\u{200b}');
                }
                format!("{JIRA_TAG}}}\n{broken}\n{JIRA_TAG}}}\n")
            }
        }
    }
}
