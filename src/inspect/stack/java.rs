//! Java and the other languages of the JVM.

use super::exceptions::{self, Line};
use super::{Frame, Inspection, Language, Origin, Relation, found, indent, starts_with_any};

const RUNTIME: &str = "java. javax. jdk. sun. com.sun. kotlin. scala. clojure. groovy.";
const LIBRARIES: &str = "akka. ch.qos. com.fasterxml. com.google.common. com.zaxxer. io.grpc. io.micrometer. io.netty. \
    io.reactivex. io.undertow. io.vertx. jakarta. kotlinx. okhttp3. org.apache.catalina. org.apache.commons. \
    org.apache.coyote. org.apache.http. org.apache.logging. org.apache.tomcat. org.eclipse.jetty. org.glassfish. \
    org.hibernate. org.jboss. org.junit. org.postgresql. org.slf4j. org.springframework. reactor.";

pub fn inspect(text: &str) -> Option<Inspection> {
    // The indent of the outermost `Suppressed:` that is open. A cause at or beyond it is not the exception's own.
    let mut suppressed: Option<usize> = None;
    let classify = |line| {
        let trimmed = str::trim(line);
        if let Some(heading) = trimmed.strip_prefix("Suppressed: ") {
            suppressed = Some(suppressed.map_or(indent(line), |open| open.min(indent(line))));
            Line::Opens(Relation::Attached, heading)
        } else if let Some(heading) = trimmed.strip_prefix("Caused by: ") {
            suppressed = suppressed.filter(|&open| open > 0 && indent(line) >= open);
            Line::Opens(if suppressed.is_some() { Relation::Attached } else { Relation::Cause }, heading)
        } else if trimmed.starts_with("... ") && (trimmed.ends_with(" more") || trimmed.ends_with(" omitted")) {
            Line::Frame(Frame::gap(trimmed))
        } else {
            frame(trimmed).map_or(Line::Other, Line::Frame)
        }
    };
    found(Language::Java, exceptions::read(text, classify))
}

/// `at java.base/java.lang.Thread.run(Thread.java:833) ~[na:17]`
fn frame(line: &str) -> Option<Frame> {
    let (function, rest) = line.strip_prefix("at ")?.split_once('(')?;
    let location = rest.split_once(')')?.0;
    let is_file = location.contains(['.', ':']) && !location.contains(' ');
    if function.contains(' ') || !(is_file || starts_with_any(location, "Native Unknown <generated>")) {
        return None;
    }
    // A module comes before a slash, but a lambda's address comes after one.
    let function = function.rsplit('/').find(|part| !part.starts_with(|c: char| c.is_ascii_digit()))?;
    let origin = Origin::of(starts_with_any(function, RUNTIME), starts_with_any(function, LIBRARIES));
    Some(Frame::new(function, location, origin))
}
