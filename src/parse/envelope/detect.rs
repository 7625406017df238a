//! Decides which of the prefixes that look like any text a file really has.

use super::{EnvelopeSet, Fit, ROWS, stern};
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
        let (mut fits, mut proven, mut contested) = (Vec::new(), 0, 0);
        for &body in bodies.iter().filter(|body| envelope.first_bytes.iter().any(|bytes| bytes.contains(&body[0]))) {
            let Some(opened) = (envelope.open)(body, context) else { continue };
            let (prefix, inside) = (&body[..body.len() - opened.content.len()], Layers::of(opened.content, context));
            // `[main] INFO text` is one layout, not a prefix before another, and so is Go's logger with its prefix.
            let own_format = Layers::of(body, context).header(context).map(|(format, _)| format);
            let is_proven = proves_itself(body)
                || notices.iter().any(|notice| stern::announces(notice, prefix))
                || (inside.is_enveloped() && !opened.content.starts_with(b" "))
                || inside.header(context).is_some_and(|(format, header)| match own_format {
                    Some(own_format) => {
                        header.stamp.is_some() && (format != own_format || Format::of(format).name != "golog")
                    }
                    None => header.claim != Claim::Weak,
                });
            fits.push(Fit { line: body, content: opened.content });
            *(if own_format.is_some() { &mut contested } else { &mut proven }) += usize::from(is_proven);
        }
        if (envelope.outranks_format)(&fits) {
            proven += contested;
        }
        if fits.len() * 3 >= bodies.len() && proven * 20 >= fits.len() && proven > best.0 {
            best = (proven, EnvelopeSet(1 << row));
        }
    }
    best.1
}
