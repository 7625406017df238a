"""Scores the grouping of messages into patterns, beside Drain3, and prints a Markdown table.

Usage: patterns.py LOGS ASK…, where LOGS is a folder of real logs and ASK… the command that runs the `ask` example.
"""

import gzip
import json
import re
import subprocess
import sys
import tarfile
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from drain3 import TemplateMiner
from drain3.masking import MaskingInstruction
from drain3.template_miner_config import TemplateMinerConfig

MIN_RECORDS = 100
KLOG = re.compile(r"[IWEF]\d{4} [\d:.]+ +\d+ (\S+:\d+)\] (.*)")
# All records get this header, so that each line is one record and no caller tells them apart.
HEADER = "I0101 00:00:00.000000 1 hidden.go:1] "
HEADER_KEYS = {"msg", "ts", "time", "level", "caller", "logger", "stacktrace"}
MASKS = [
    r"\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b",
    r"\b\d{1,3}(\.\d{1,3}){3}(:\d+)?\b",
    r"\b(0x[0-9a-fA-F]+|[0-9a-f]{12,})\b",
    r"(?<![A-Za-z0-9])[-+]?\d+(\.\d+)?(ns|µs|ms|s|m|h)?(?![A-Za-z0-9])",
]


def lines_of(path):
    if path.name.endswith(".tar.gz"):
        with tarfile.open(path) as archive:
            logs = [file for file in archive if file.isfile() and file.name.endswith(".log")]
            data = b"\n".join(archive.extractfile(file).read() for file in logs)
    else:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return data.decode(errors="replace").split("\n")


def labelled(line):
    """The kind of label, the label, and the text that the miners see."""
    start = re.match(r"(\S+ )?(?=\{)", line)
    try:
        record = json.loads(line[start.end() :]) if start else {}
    except ValueError:
        record = {}
    if "msg" in record:
        pairs = [f"{key}={json.dumps(value)}" for key, value in record.items() if key not in HEADER_KEYS]
        return "msg", record["msg"], " ".join([" ".join(record["msg"].split()), *pairs])
    header = KLOG.search(str(record.get("MESSAGE", line)))
    return ("caller", header[1], header[2].strip()) if header else None


def data_sets(folder):
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        by_kind = defaultdict(list)
        for kind, label, text in filter(None, map(labelled, lines_of(path))):
            if text:
                by_kind[kind].append((label, text))
        for kind, records in sorted(by_kind.items()):
            if len(records) >= MIN_RECORDS:
                yield path.name, kind, *zip(*records)


def logpane(ask, texts):
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".log") as log:
        log.writelines(f"{HEADER}{text}\n" for text in texts)
        log.flush()
        request = json.dumps({"Records": {"query": "", "offset": 0, "limit": len(texts)}})
        reply = json.loads(subprocess.run([*ask, log.name, request], check=True, stdout=subprocess.PIPE).stdout)
    return [record["pattern"] for record in reply["records"]]


def drain(texts, masks):
    config = TemplateMinerConfig()
    config.masking_instructions = [MaskingInstruction(mask, "*") for mask in masks]
    miner = TemplateMiner(config=config)
    return [miner.add_log_message(text)["cluster_id"] for text in texts]


def accuracy(labels, groups):
    """The share of records whose group holds exactly the records with their label."""

    def partition(keys):
        members = defaultdict(list)
        for at, key in enumerate(keys):
            members[key].append(at)
        return set(map(tuple, members.values()))

    assert len(labels) == len(groups)
    return sum(map(len, partition(labels) & partition(groups))) / len(labels)


def print_row(*cells):
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def main(folder, *ask):
    print_row("Log", "Label", "Half", "Records", "logpane", "Drain3", "Drain3, masked")
    print_row(*["---"] * 3, *["--:"] * 4)
    halves = {"development": [], "held out": []}
    for at, (name, kind, labels, texts) in enumerate(data_sets(Path(folder))):
        half = list(halves)[at % 2]
        scores = [accuracy(labels, groups) for groups in (logpane(ask, texts), drain(texts, []), drain(texts, MASKS))]
        halves[half].append(scores)
        print_row(name, kind, half, f"{len(texts):,}", *scores)
    for half, scores in [*halves.items(), ("both", sum(halves.values(), []))]:
        print_row("**Mean**", "", half, "", *map(mean, zip(*scores)))


if __name__ == "__main__":
    main(*sys.argv[1:])
