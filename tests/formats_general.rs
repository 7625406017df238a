//! Layouts with no reader of their own, and text that is no log.

mod common;

use common::Log;

/// Each line, then ` => `, the time, the level and the message. The files were written on 1 June 2025.
const LAYOUTS: &str = "\
2024-03-09 14:05:07 INFO ready => 2024-03-09T14:05:07.000 info ready
2024-03-09T14:05:07.123Z info: ready => 2024-03-09T14:05:07.123 info ready
2024-03-09T14:05:07Z error Restock failed => 2024-03-09T14:05:07.000 error Restock failed
2024-03-09T14:05:07.123456789Z [WARN] bin low => 2024-03-09T14:05:07.123 warn bin low
2024-03-09 15:05:07.123 +01:00 [ERR] jam => 2024-03-09T14:05:07.123 error jam
2024-03-09 14:05:07.1234|WARN|Depot.Shelf|bin low => 2024-03-09T14:05:07.123 warn Depot.Shelf|bin low
2024-03-09 14:05:07.123 | ERROR    | jam => 2024-03-09T14:05:07.123 error jam
2024-03-09 14:05:07,123 MainThread shelf.bins WARNING bin low => 2024-03-09T14:05:07.123 warn bin low
2024-03-09 14:05:07.123456+00:00 [warning] <0.77.0> bin low => 2024-03-09T14:05:07.123 warn <0.77.0> bin low
2024-03-09T14:05:07.123456Z 0 [Warning] [MY-010068] bin low => 2024-03-09T14:05:07.123 warn [MY-010068] bin low
2024-03-09  4:05:07 0 [Note] InnoDB: ready => 2024-03-09T04:05:07.000 info InnoDB: ready
2024-03-09T14:05:07.123+0000 I  NETWORK  [conn5] ready => 2024-03-09T14:05:07.123 info NETWORK  [conn5] ready
2024-03-09T14:05:07Z E! [outputs] jam => 2024-03-09T14:05:07.000 error [outputs] jam
2024.03.09 14:05:07.123456 [ 77 ] {} <Error> Shelf: jam => 2024-03-09T14:05:07.123 error Shelf: jam
2024/03/09 14:05:07 [DEBUG] shelf: scanning => 2024-03-09T14:05:07.000 debug shelf: scanning
2024/03/09 14:05:07 WARN bin low n=7 => 2024-03-09T14:05:07.000 warn bin low n=7
[2024-03-09 14:05:07,123] INFO Ready (depot.Shelf) => 2024-03-09T14:05:07.123 info Ready (depot.Shelf)
[2024-03-09 14:05:07 +0000] [77] [CRITICAL] WORKER TIMEOUT => 2024-03-09T14:05:07.000 fatal WORKER TIMEOUT
[2024-03-09 14:05:07,123: WARNING/MainProcess] bin low => 2024-03-09T14:05:07.123 warn bin low
[W 2024-03-09 14:05:07.123 ServerApp] bin low => 2024-03-09T14:05:07.123 warn bin low
[2024/03/09 14:05:08.500] [shelf] 2024/03/09 14:05:07 [WARN] low => 2024-03-09T14:05:07.000 warn low
[shelf] 2024/03/09 14:05:07 [p=info]: ready => 2024-03-09T14:05:07.000 info ready
[2024-03-09 14:05:07] production.ERROR: jam => 2024-03-09T14:05:07.000 error jam
[2024-03-09T14:05:07,123][WARN ][o.e.Shelf] bin low => 2024-03-09T14:05:07.123 warn [o.e.Shelf] bin low
[2024-03-09T14:05:07.123+0000] {bins.py:12} INFO - ready => 2024-03-09T14:05:07.123 info ready
[2024/03/09 14:05:07] [ warn] [engine] bin low => 2024-03-09T14:05:07.000 warn [engine] bin low
[2024/03/09 14:05:07.123] Running the task => 2024-03-09T14:05:07.123 none Running the task
[09-Mar-2024 14:05:07] WARNING: [pool www] bin low => 2024-03-09T14:05:07.000 warn [pool www] bin low
[14:05:07 INF] ready => 2025-05-31T14:05:07.000 info ready
[14:05:07] [Server thread/WARN]: bin low => 2025-05-31T14:05:07.000 warn bin low
[ERROR] 2024-03-09 14:05:07 jam => 2024-03-09T14:05:07.000 error jam
[job-3] 2024-03-09 14:05:07 ERROR jam => 2024-03-09T14:05:07.000 error jam
warning 2024-03-09 14:05:07 bin low => 2024-03-09T14:05:07.000 warn bin low
WARN  [2024-03-09 14:05:07,123] bin low => 2024-03-09T14:05:07.123 warn bin low
node-1 2024-03-09 14:05:07 INFO ready => 2024-03-09T14:05:07.000 info ready
W, [2024-03-09T14:05:07.123456 #77]  WARN -- : bin low => 2024-03-09T14:05:07.123 warn bin low
09-Mar-2024 14:05:07.123 SEVERE [main] jam => 2024-03-09T14:05:07.123 error [main] jam
Mar 09, 2024 2:05:07 PM WARNING bin low => 2024-03-09T14:05:07.000 warn bin low
Sat, 09 Mar 2024 14:05:07 GMT shelf started => 2024-03-09T14:05:07.000 none shelf started
Sat Mar  9 06:05:07 PST 2024 ERROR jam => 2024-03-09T14:05:07.000 error jam
03/09/2024 02:05:07 PM - Error - jam => 2024-03-09T14:05:07.000 error jam
19/03/2024 14:05:07 INFO ready => 2024-03-19T14:05:07.000 info ready
09.03.2024 14:05:07:123 FATAL jam => 2024-03-09T14:05:07.123 fatal jam
24/03/09 14:05:07 WARN Shelf: bin low => 2024-03-09T14:05:07.000 warn Shelf: bin low
20240309T140507Z DEBUG scanning => 2024-03-09T14:05:07.000 debug scanning
03-09 14:05:07.123  1234  1240 W Shelf: bin low => 2025-03-09T14:05:07.123 warn Shelf: bin low
1709993107.123 ERROR jam => 2024-03-09T14:05:07.123 error jam
[1709993107] Warning: bin low => 2024-03-09T14:05:07.000 warn bin low
2:05PM INF ready bins=3 => 2025-05-31T14:05:00.000 info ready bins=3
11:05AM ERR shelf/bin.go:9 > jam => 2025-05-31T11:05:00.000 error jam
2024-03-09T14:05:07Z PNC bin.go:9 > jam => 2024-03-09T14:05:07.000 fatal jam
<nil> WRN bin low => - warn bin low
2024-03-09 14:05:07 [info     ] ready   bins=3 => 2024-03-09T14:05:07.000 info ready   bins=3
2024-03-09 14:05:07.123 | SUCCESS  | ready => 2024-03-09T14:05:07.123 info ready
[Nest] 77  - 03/09/2024, 2:05:07 PM     LOG [Shelf] ready => 2024-03-09T14:05:07.000 info [Shelf] ready
14:05:07.123 request_id=F7sA [error] jam => 2025-05-31T14:05:07.123 error jam
2024-03-09T14:05:07.123Z pid=77 tid=abc class=Fill jid=12 WARN: bin low => 2024-03-09T14:05:07.123 warn bin low
[09-Mar-2024 14:05:07 UTC] PHP Fatal error:  jam => 2024-03-09T14:05:07.000 fatal jam
[09-Mar-2024 14:05:07 Europe/London] PHP Warning:  bin low => 2024-03-09T14:05:07.000 warn bin low
W240309 14:05:07.123456 77 kv/shelf.go:9 bin low => 2024-03-09T14:05:07.123 warn 77 kv/shelf.go:9 bin low
240309 14:05:07 [ERROR] jam => 2024-03-09T14:05:07.000 error jam
1709993107: New connection => 2024-03-09T14:05:07.000 none New connection
[1709993107] shelf[77:0] error: jam => 2024-03-09T14:05:07.000 error jam
2024/03/09 14:05:07 kid1| WARNING: bin low => 2024-03-09T14:05:07.000 warn bin low
2024/03/09 14:05:07 main.go:9: ERROR jam => 2024-03-09T14:05:07.000 error jam
2024-03-09 14:05:07,123 - util.py[WARNING]: bin low => 2024-03-09T14:05:07.123 warn bin low
2024-03-09 14:05:07.123456: W shelf/bin.cc:9] bin low => 2024-03-09T14:05:07.123 warn bin low
WARNING 03-09 14:05:07 bin.py:9] bin low => 2025-03-09T14:05:07.000 warn bin low
09-Mar-2024 14:05:07.123 general: warning: bin low => 2024-03-09T14:05:07.123 warn bin low
(2024-03-09 14:05:07): [shelf] ready => 2024-03-09T14:05:07.000 none [shelf] ready
WARN [03-09|14:05:07.123] bin low => 2025-03-09T14:05:07.123 warn bin low
2024-03-09 09:05:07-05 WARN bin low => 2024-03-09T14:05:07.000 warn bin low
2024-03-09 15:05:07 GMT+1 WARN bin low => 2024-03-09T14:05:07.000 warn bin low
09-MAR-2024 14:05:07 WARN bin low => 2024-03-09T14:05:07.000 warn bin low
09-Mar-24 14:05:07 WARN bin low => 2024-03-09T14:05:07.000 warn bin low
2024-Mar-09 14:05:07.123456 [warning] bin low => 2024-03-09T14:05:07.123 warn bin low
2024-03-09 14:05 WARN bin low => 2024-03-09T14:05:00.000 warn bin low
2024-03-09T14:05:07.123Z - error: jam => 2024-03-09T14:05:07.123 error jam
09.03.2024 14:05:07.123 *WARN* [main] bin low => 2024-03-09T14:05:07.123 warn [main] bin low
E [09/Mar/2024:14:05:07 +0000] jam => 2024-03-09T14:05:07.000 error jam
\"2024-03-09T14:05:07.123Z\",\"error\",jam => 2024-03-09T14:05:07.123 error jam
2024-03-09 14:05:07;WARN;bin low => 2024-03-09T14:05:07.000 warn bin low
\"Mar 9, 2024 @ 14:05:07.123\",WARN,bin low => 2024-03-09T14:05:07.123 warn bin low
Sat Mar  9 14:05:07 2024 daemon.warn shelfd[77]: low => 2024-03-09T14:05:07.000 warn shelfd[77]: low
Mar  9 14:05:07 node-a local3.err shelfd: jam => 2025-03-09T14:05:07.000 error shelfd: jam
2024-03-09 14:05:07 \"error\", it said => 2024-03-09T14:05:07.000 none \"error\", it said
shelf.c:9:5: error: no bin => - error shelf.c:9:5: error: no bin
2024-03-09 14:05:07 n=3 error rate is fine => 2024-03-09T14:05:07.000 none n=3 error rate is fine
ERROR:    Exception in the application => - error Exception in the application
error: could not compile the shelf => - error error: could not compile the shelf
2024-03-09 14:05:07 INFO 0 errors => 2024-03-09T14:05:07.000 info 0 errors
2024-03-09 14:05:07 0 errors, 2 warnings => 2024-03-09T14:05:07.000 none 0 errors, 2 warnings
2024-03-09 14:05:07 error rate is fine => 2024-03-09T14:05:07.000 none error rate is fine
2024-03-09 14:05:07 I think it is done => 2024-03-09T14:05:07.000 none I think it is done
2024-03-09 14:05:07 Found ERROR in the text => 2024-03-09T14:05:07.000 none Found ERROR in the text
2024-03-09 14:05:07 set the level to DEBUG => 2024-03-09T14:05:07.000 none set the level to DEBUG
2024-03-09T14:05:07Z error rate is fine => 2024-03-09T14:05:07.000 none error rate is fine
ERROR failed at 2024-03-09 14:05:07 again => - error failed at 2024-03-09 14:05:07 again";

#[test]
fn finds_a_time_and_a_level_in_layouts_of_all_kinds() {
    let wrong: Vec<String> = LAYOUTS
        .lines()
        .filter_map(|case| {
            let (line, expected) = case.split_once(" => ").unwrap();
            let record = Log::of(line).records("").remove(0);
            let time = record.time.as_ref().map_or("-", |time| &time[..23]);
            let found = format!("{time} {} {}", record.level.unwrap_or_default().name(), record.message);
            (found != expected).then(|| format!("{line} => {found}"))
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn yaml_tables_and_prose_stay_plain() {
    let text = "\
apiVersion: v1
error: none
debug: true
DEBUG: \"true\"
info:
  creationTimestamp: 2024-03-09T14:05:07Z
  WARNING: do not edit this
  error: could not find it
  level: error
lastTransitionTime: 2024-03-09 14:05:07
- 2024-03-09T14:05:07Z
\"2024-03-09T14:05:07Z\",
\"2024-03-09T14:05:07Z\": 3
user.error = none
DEBUG=1
level=debug
picker-0   2024-03-09T14:05:07Z   Running
12:34:56:78:9a:bc is the address
1709993107 bytes copied
16:10 is the ratio
Mar  9 14:05 shelf.log
SUCCESS: built the shelf
Error handling is described below.
Warning signs were there on March 9, 2024 14:05:07 already.
Started 2024-03-09 14:05:07
Info about the cluster follows
The ERROR is shown above
[error](https://example.org/error) is a link
0 errors";
    for line in text.lines().chain([text]) {
        let log = Log::of(line);
        assert_eq!(log.records("time:* OR level:* OR format!=text"), [], "{line}");
    }
}
