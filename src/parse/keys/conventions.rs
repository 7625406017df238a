//! What the keys of JSON and logfmt lines mean: the one table for every logger.

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Time,
    /// What a time in whole seconds leaves out.
    Nanoseconds,
    Level,
    Message,
    /// Serilog's message with holes for the other keys.
    Template,
    Caller,
    CallerLine,
    Error,
    Stack,
    /// klog writes it on all but errors.
    Verbosity,
    Method,
    Target,
    Status,
    /// Envoy's reason for a status.
    Flags,
    /// Who made an audited request.
    User,
    Stage,
    Began,
    Latency,
    Client,
    Agent,
    Host,
    Pid,
    Namespace,
    Pod,
    Container,
    /// OpenTelemetry's batch of entries.
    Batch,
    /// An object with keys of this table in it.
    Parent,
}

pub const ROLES: usize = Role::Parent as usize;

/// How to read a value, where the key tells.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Hint {
    #[default]
    None,
    /// The time key of zap and klog.
    Ts,
    Serilog,
    OpenTelemetry,
    Python,
    Syslog,
    /// The key has other uses too, so a number is no level.
    Words,
    Envoy,
    Audit,
    Seconds,
    Milliseconds,
    Nanoseconds,
}

/// Of several keys with one role, the highest rank counts, and then the first.
#[inline(always)]
pub fn meaning(key: &[u8]) -> Option<(Role, u8, Hint)> {
    use Role::*;
    let plain = Hint::None;
    Some(match key {
        b"stageTimestamp" => (Time, 5, Hint::Audit),
        b"ts" => (Time, 4, Hint::Ts),
        b"@t" => (Time, 4, Hint::Serilog),
        b"@timestamp" | b"timestamp" | b"Timestamp" | b"timeUnixNano" | b"t.$date" => (Time, 4, plain),
        b"time" | b"Time" | b"asctime" | b"timeMillis" => (Time, 3, plain),
        b"t" | b"T" | b"date" | b"datetime" | b"start_time" | b"time_local" | b"time_iso8601" => (Time, 2, plain),
        b"observedTimeUnixNano" | b"StartUTC" => (Time, 1, plain),
        b"instant.epochSecond" | b"timestamp.seconds" | b"record.time.repr" => (Time, 1, plain),
        b"instant.nanoOfSecond" | b"timestamp.nanos" => (Nanoseconds, 1, plain),

        b"levelname" | b"level_name" | b"log.level" | b"@l" | b"@level" => (Level, 5, plain),
        b"level" | b"Level" | b"lvl" | b"loglevel" | b"log_level" | b"LogLevel" => (Level, 4, plain),
        b"record.level.name" => (Level, 4, plain),
        b"severityNumber" | b"SeverityNumber" => (Level, 3, Hint::OpenTelemetry),
        b"severity" | b"severityText" | b"SeverityText" | b"error_severity" => (Level, 2, Hint::Syslog),
        b"levelno" => (Level, 2, Hint::Python),
        b"L" | b"s" | b"at" => (Level, 1, Hint::Words),

        b"msg" | b"@m" | b"@message" | b"fields.message" | b"body.stringValue" => (Message, 4, plain),
        b"message" | b"Message" | b"RenderedMessage" | b"record.message" => (Message, 3, plain),
        b"short_message" => (Message, 3, Hint::Syslog),
        b"M" | b"Body" | b"textPayload" | b"event" | b"log" => (Message, 1, plain),
        b"@mt" | b"MessageTemplate" => (Template, 1, plain),

        b"caller" | b"@caller" => (Caller, 3, plain),
        b"source.file" | b"src.file" | b"log.origin.file.name" => (Caller, 2, plain),
        b"source" | b"logger_name" | b"loggerName" | b"log.logger" => (Caller, 1, plain),
        b"source.line" | b"src.line" | b"log.origin.file.line" => (CallerLine, 1, plain),

        b"error" | b"err" | b"error.message" | b"err.message" | b"fields.error" => (Error, 2, plain),
        b"responseStatus.message" | b"exception.message" | b"reason" => (Error, 1, plain),
        b"stacktrace" | b"stack_trace" | b"stackTrace" | b"stack" | b"@x" | b"exc_info" => (Stack, 2, plain),
        b"error.stack_trace" | b"error.stack" | b"err.stack" | b"exception.stacktrace" => (Stack, 2, plain),
        b"exception" | b"Exception" | b"traceback" | b"errorVerbose" => (Stack, 1, plain),
        b"v" => (Verbosity, 1, plain),

        b"method" | b"verb" | b"request_method" | b"http.method" | b"http.request.method" => (Method, 1, plain),
        b"req.method" | b"request.method" | b"httpRequest.requestMethod" | b"RequestMethod" => (Method, 1, plain),
        b"requestURI" => (Target, 3, Hint::Audit),
        b"path" | b"uri" | b"URI" | b"request_uri" | b"url.path" | b"x-envoy-origin-path" => (Target, 2, plain),
        b"url" | b"req.url" | b"request.uri" | b"httpRequest.requestUrl" | b"RequestPath" => (Target, 1, plain),
        b"response_code" => (Status, 3, Hint::Envoy),
        b"responseStatus.code" | b"res.statusCode" | b"http.response.status_code" => (Status, 3, plain),
        b"status_code" | b"statusCode" | b"StatusCode" | b"http.status_code" => (Status, 2, plain),
        b"status" | b"resp" | b"httpRequest.status" | b"DownstreamStatus" => (Status, 1, plain),
        b"response_flags" => (Flags, 1, plain),
        b"user.username" => (User, 1, plain),
        b"stage" => (Stage, 1, plain),
        b"requestReceivedTimestamp" => (Began, 1, plain),
        b"latency_ms" | b"duration_ms" | b"responseTime" | b"Elapsed" => (Latency, 3, Hint::Milliseconds),
        b"request_time" => (Latency, 3, Hint::Seconds),
        b"event.duration" | b"Duration" => (Latency, 3, Hint::Nanoseconds),
        b"latency" | b"httpRequest.latency" => (Latency, 2, plain),
        b"duration" | b"elapsed" | b"took" => (Latency, 1, plain),
        b"client_ip" | b"client.ip" | b"request.client_ip" | b"sourceIPs" | b"srcIP" => (Client, 2, plain),
        b"remote_addr" | b"remote_ip" | b"req.remoteAddress" | b"request.remote_ip" => (Client, 1, plain),
        b"downstream_remote_address" | b"httpRequest.remoteIp" | b"ClientAddr" => (Client, 1, plain),
        b"user_agent" | b"user-agent" | b"userAgent" | b"http_user_agent" => (Agent, 1, plain),
        b"user_agent.original" | b"httpRequest.userAgent" => (Agent, 1, plain),

        b"hostname" | b"host.name" | b"host.hostname" | b"kubernetes.host" => (Host, 1, plain),
        b"process.pid" => (Pid, 1, plain),
        b"pod.namespace" | b"objectRef.namespace" | b"kubernetes.namespace_name" => (Namespace, 1, plain),
        b"pod.name" | b"kubernetes.pod_name" => (Pod, 1, plain),
        b"containerName" | b"container.name" | b"kubernetes.container_name" => (Container, 1, plain),
        b"resourceLogs" => (Batch, 1, plain),

        b"fields" | b"body" | b"src" | b"log.origin" | b"log.origin.file" | b"responseStatus" => (Parent, 0, plain),
        b"user" | b"req" | b"res" | b"request" | b"httpRequest" => (Parent, 0, plain),
        b"http" | b"http.request" | b"http.response" => (Parent, 0, plain),
        b"instant" | b"record" | b"record.time" | b"record.level" => (Parent, 0, plain),
        _ => return None,
    })
}
