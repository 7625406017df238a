//! Decides which of the prefixes that look like any text a file really has.

use super::{EnvelopeSet, FIRST_BYTES, Fit, Opened, ROWS, stern};
use crate::api::Level;
use crate::parse::format::{Claim, Format};
use crate::parse::layers::Layers;
use crate::parse::lines::Lines;
use crate::parse::{Context, Ending};

const MOST_LINES: usize = 2000;

/// A prefix must fit a good share of the lines of `head`, and something must show that
/// it is one: a header behind it, its own look, or stern's notice.
pub fn detect<'a>(head: &'a [u8], context: &mut Context<'a>) -> EnvelopeSet {
    let mut reader = Lines::new(head, Ending::File, false);
    let lines: Vec<&[u8]> = std::iter::from_fn(|| Some(reader.next(context).ok()??.text)).take(MOST_LINES).collect();
    let bodies: Vec<&[u8]> =
        lines.iter().map(|line| Layers::of(line, context).body()).filter(|body| !body.is_empty()).collect();
    let notices: Vec<&[u8]> = bodies.iter().copied().filter(|body| body.starts_with(b"+ ")).take(50).collect();
    let mut best = (0, EnvelopeSet::default());
    for (row, envelope) in ROWS.iter().enumerate() {
        let Some(proves_itself) = envelope.proves_itself else { continue };
        let may_fit = |body: &&&[u8]| FIRST_BYTES.set(body) >> row & 1 == 1;
        let fit = |&line: &&'a [u8]| {
            let Opened { content, writer, .. } = (envelope.open)(line, context)?;
            let (prefix, inside) = (&line[..line.len().saturating_sub(content.len())], Layers::of(content, context));
            let (own, inner) = (Layers::of(line, context).header(context), inside.header(context));
            // `[main] INFO text` is one layout, not a prefix before another, and so is Go's logger with its prefix.
            let is_proven = proves_itself(line)
                || notices.iter().any(|notice| stern::announces(notice, prefix))
                || (inside.is_enveloped() && !content.starts_with(b" "))
                || inner.is_some_and(|(format, header)| match own {
                    Some((own_format, _)) => {
                        header.stamp.is_some() && (format != own_format || Format::of(format).name != "golog")
                    }
                    None => header.claim != Claim::Weak,
                });
            let is_full_header = inner.is_some_and(|(_, header)| header.stamp.is_some() && header.level != Level::None);
            Some(Fit {
                line,
                content,
                writer,
                own_level: own.map(|(_, header)| header.level),
                is_proven,
                is_full_header,
            })
        };
        let fits: Vec<Fit> = bodies.iter().filter(may_fit).filter_map(fit).collect();
        let proven = (envelope.count_proofs)(&fits);
        if fits.len() * 3 >= bodies.len() && proven * 20 >= fits.len() && proven > best.0 {
            best = (proven, EnvelopeSet(1 << row));
        }
    }
    best.1
}
