use crate::api::Micros;

/// `name=value`, quoted as needed.
pub fn equals(_name: &str, _value: &str) -> String {
    todo!()
}

/// The opposite of a query.
pub fn negated(_query: &str) -> String {
    todo!()
}

/// From `start` up to, and without, `end`.
pub fn time_range(_start: Micros, _end: Micros) -> String {
    todo!()
}
