//! Stack traces of each language. In the expected text `*` is the program's own frame, `+` a library's, `-` the
//! runtime's and `~` a gap.

use logpane::inspect::stack::{Origin, Stacks};
use logpane::inspect::{Inspection, inspect};

fn stacks(message: &str) -> Vec<Stacks> {
    let stacks = |inspection| if let Inspection::Stacks(stacks) = inspection { Some(stacks) } else { None };
    inspect(message).into_iter().filter_map(stacks).collect()
}

fn describe(all: &Stacks) -> String {
    let mut lines = vec![format!("{:?} {}", all.language, all.headline)];
    for (index, stack) in all.stacks.iter().enumerate() {
        let root = if all.root_cause() == Some(index) { " root" } else { "" };
        lines.push(format!("{:?}{root}: {}", stack.relation, stack.heading));
        for frame in &stack.frames {
            let mark = ["*", "+", "-", "~"][frame.origin as usize];
            let creator = if frame.creator { "go " } else { "" };
            lines.push(format!("{mark} {creator}{} {}", frame.short_function(all.language), frame.short_location()));
        }
    }
    lines.iter().map(|line| line.trim_end().replace('\n', " | ")).collect::<Vec<_>>().join("\n")
}

/// Also with tabs turned into spaces, as the journal does, and as the value of a quoted field.
fn check(message: &str, expected: &str) {
    for form in [message.to_owned(), message.replace('\t', "        "), format!("\"Failed\" stack={message:?} n=1")] {
        let found: Vec<String> = stacks(&form).iter().map(describe).collect();
        assert_eq!(found.join("\n"), expected, "in {form}");
    }
}

#[test]
fn go_panic() {
    check(
        "panic: bin 7 is gone [recovered]
\tpanic: again

goroutine 41 gp=0xc000002380 m=3 mp=0xc00008 [running, locked to thread]:
panic({0x5a1b20?, 0xc0001?})
\t/usr/local/go/src/runtime/panic.go:785 +0x132 fp=0xc0 sp=0xc1 pc=0x46
depot/shelf.(*Bin[...]).Fill(0xc000123000, {0x5a1b20?, 0x3})
\t/src/shelf/bin.go:52 +0x1d
...12 frames elided...
depot.example/app/vendor/lib.example/queue.Run(...)
\t/src/vendor/lib.example/queue/run.go:9
created by net/http.(*Server).Serve in goroutine 1
\t/usr/local/go/src/net/http/server.go:3285 +0x4b4",
        "Go panic: bin 7 is gone [recovered] | panic: again
None: goroutine 41 [running]
- panic panic.go:785
* shelf.(*Bin[...]).Fill bin.go:52
~ ...12 frames elided...
+ queue.Run run.go:9
- go http.(*Server).Serve server.go:3285",
    );
}

#[test]
fn go_frames_without_a_header() {
    check(
        "Restock failed\ndepot.example/shelf.Fill\n\t/src/shelf.go:38\nlib.example/queue.Run.func2\n\t/go/pkg/mod/lib.example/queue@v1.2.0/run.go:9",
        "Go\nNone:\n* shelf.Fill shelf.go:38\n+ queue.Run.func2 run.go:9",
    );
}

#[test]
fn identical_goroutines_are_grouped_behind_the_first() {
    let goroutine =
        |id, state, line| format!("goroutine {id} [{state}]:\nmain.pick(0xc{id})\n\t/src/main.go:{line} +0x{id}\n\n");
    let states = [
        ("running", 1),
        ("select", 2),
        ("select, 3 minutes", 3),
        ("select, 12 minutes", 3),
        ("chan send (nil chan)", 3),
    ];
    let dump: String = states.iter().enumerate().map(|(id, (state, line))| goroutine(id + 1, state, line)).collect();
    check(
        &dump,
        "Go
None: goroutine 1 [running]
* main.pick main.go:1
None: 2 goroutines [select, up to 12 min]
* main.pick main.go:3
None: goroutine 2 [select]
* main.pick main.go:2
None: goroutine 5 [chan send (nil chan)]
* main.pick main.go:3",
    );
}

#[test]
fn java() {
    check(
        "Restock failed
com.depot.BinException: bin 7
is gone
\tat com.depot.Shelf.fill(Shelf.java:52) ~[depot.jar:1.0]
\tat java.base/java.lang.Thread.run(Unknown Source)
\tSuppressed: java.io.IOException: close
\t\tat com.depot.Lid.close(Lid.java:3)
\tCaused by: java.io.EOFException
\t\t... 1 more
Caused by: java.sql.SQLException: no row
\tat org.postgresql.Driver.connect(Driver.java:9)
\t... 2 common frames omitted",
        "Java
None: com.depot.BinException: bin 7 | is gone
* Shelf.fill Shelf.java:52
- Thread.run Unknown Source
Attached: java.io.IOException: close
* Lid.close Lid.java:3
Attached: java.io.EOFException
~ ... 1 more
Cause root: java.sql.SQLException: no row
+ Driver.connect Driver.java:9
~ ... 2 common frames omitted",
    );
}

#[test]
fn python_chain() {
    check(
        r#"Failed: Traceback (most recent call last):
  File "C:\new\shelf.py", line 5, in fill
    bins[7]
    ~~~~^^^
KeyError: 7

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "/usr/lib/python3.11/runpy.py", line 8, in run
    fill()
  File "/app/lib/python3.11/site-packages/queue/run.py", line 2, in pick
depot.errors.Gone: bin 7

The above exception was the direct cause of the following exception:

Traceback (most recent call last):
  File "main.py", line 1, in <module>
socket.timeout"#,
        "Python
None: socket.timeout
* <module> main.py:1
Cause: depot.errors.Gone: bin 7
+ pick run.py:2
- run runpy.py:8
Context root: KeyError: 7
* fill shelf.py:5",
    );
}

#[test]
fn python_group() {
    check(
        r#"  + Exception Group Traceback (most recent call last):
  |   File "main.py", line 9, in <module>
  |     raise ExceptionGroup("bins", errors)
  | ExceptionGroup: bins (2 sub-exceptions)
  +-+---------------- 1 ----------------
    | Traceback (most recent call last):
    |   File "main.py", line 3, in fill
    | KeyError: 7
    +---------------- 2 ----------------
    | ValueError: 8
    +------------------------------------"#,
        "Python
None: ExceptionGroup: bins (2 sub-exceptions)
* <module> main.py:9
Attached: KeyError: 7
* fill main.py:3
Attached: ValueError: 8",
    );
}

#[test]
fn node() {
    check(
        "TypeError: fetch failed
    at async fill (file:///app/shelf.js:5:9)
    at /app/node_modules/queue/run.js:1:2
    at async Promise.all (index 0) {
  code: 'E_BIN',
  [cause]: Error: connect ECONNREFUSED
      at TCPConnectWrap.afterConnect [as oncomplete] (node:net:1555:16)
}",
        "Node
None: TypeError: fetch failed
* fill shelf.js:5:9
+ <anonymous> run.js:1:2
- Promise.all index 0
Cause root: Error: connect ECONNREFUSED
- TCPConnectWrap.afterConnect [as oncomplete] node:net:1555:16",
    );
}

#[test]
fn rust() {
    check(
        "thread 'main' (77) panicked at src/bin.rs:5:9:
bin 7 is gone
stack backtrace:
   0: core::panicking::panic_fmt
             at /rustc/abc/library/core/src/panicking.rs:75:14
   1:     0x55d0 - depot::fill::h0123456789abcdef
             at ./src/bin.rs:5:9
   2: tokio::runtime::park
note: Some details are omitted",
        "Rust
None: thread 'main' (77) panicked | bin 7 is gone
- core::panicking::panic_fmt panicking.rs:75:14
* depot::fill bin.rs:5:9
+ tokio::runtime::park",
    );
    check(
        "thread 'pick' panicked at 'no bin', src/bin.rs:5:9\nnote: run with `RUST_BACKTRACE=1`",
        "Rust\nNone: thread 'pick' panicked | no bin\n* panicked at bin.rs:5:9",
    );
    check(
        "Error: no restock\n\nCaused by:\n    0: no bin\n    1: not found\n\nStack backtrace:\n   0: depot::fill",
        "Rust\nNone: Error: no restock\n* depot::fill\nCause: no bin\nCause root: not found",
    );
}

#[test]
fn dotnet_gives_each_exception_its_own_frames() {
    let frames = r"
   at System.IO.File.Open(String path)
   --- End of inner exception stack trace ---
   at Depot.Shelf.Fill(Int32 id) in C:\src\Shelf.cs:line 52
--- End of stack trace from previous location ---
   bei Depot.Program.Main() in C:\src\Program.cs:Zeile 7.";
    for joint in ["\n ---> ", " ---> "] {
        check(
            &format!("Depot.BinException: no bin{joint}System.IO.IOException: gone{frames}"),
            "DotNet
None: Depot.BinException: no bin
* Shelf.Fill Shelf.cs:52
* Program.Main Program.cs:7
Cause root: System.IO.IOException: gone
- File.Open",
        );
    }
}

#[test]
fn prose_is_no_stack() {
    for text in [
        "see\nshelf.go:12",
        "met\nat 14:05:07",
        "at most (3) bins",
        "Caused by: rain",
        "goroutine 5 [running]:",
        "x\n... 3 more",
    ] {
        assert_eq!(stacks(text), [], "{text}");
    }
}

#[test]
fn folding_keeps_own_frames_and_the_top_in_view() {
    let folds = |origins: &str| {
        let function = |origin| ["main.f", "k8s.io/client-go/a.F", "runtime.f"]["*+-".find(origin).unwrap()];
        let text: String = origins.chars().map(|origin| format!("{}()\n\t/a.go:1\n", function(origin))).collect();
        let stack = &stacks(&text)[0].stacks[0];
        assert_ne!(stack.telling_frame().map(|frame| frame.origin), Some(Origin::Runtime));
        let run = |run: logpane::inspect::stack::Run| {
            if run.folded { format!("({})", &origins[run.frames]) } else { origins[run.frames].into() }
        };
        stack.runs().into_iter().map(run).collect::<String>()
    };
    assert_eq!(folds("--+++*+*+--"), "(--)+(++)*+*(+--)");
    assert_eq!(folds("+++++-"), "+++(++-)");
    assert_eq!(folds("*********"), "******(***)");
}
