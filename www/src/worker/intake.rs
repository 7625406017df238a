//! Turns inputs into files of text.

use logpane::api::{Failure, Input};
use logpane::engine::{Member, Unpacked};
use logpane::scan::Span;

use super::host::BrowserHost;

pub async fn unpack(host: &BrowserHost, inputs: Vec<Input>, _progress: &dyn Fn(f32)) -> Result<Unpacked, Failure> {
    let mut unpacked = Unpacked::default();
    for Input { name, blob, size, modified } in inputs {
        host.store.get(blob)?.plain.set(true);
        unpacked.members.push(Member { name, span: Span { blob, start: 0, end: size }, modified });
    }
    Ok(unpacked)
}
