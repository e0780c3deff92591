"""Times easy questions beside a bare Z3 script, the editing loop, and large inputs."""

import argparse
import asyncio
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient
from timing import METRICFAIR, Timing, machine, time_once, time_process

LIMIT = 300


def lemma(number: int, slack: int = 0) -> str:
    return (
        f"lemma l{number}\n  fix x y : real\n  assume x >= {number} and y >= 1\n"
        f"  show x*y + x^2 >= {number + number**2} - {slack}\n"
    )


def independent(count: int, slack: int = 0) -> str:
    """`slack` edits the lemma in the middle."""
    return "".join(lemma(n, slack * (n == count // 2)) for n in range(1, count + 1))


def chain(count: int) -> str:
    """Each lemma cites the one before."""
    text = "lemma l0\n  fix x : real\n  show exp(x) >= x\n"
    for n in range(1, count):
        text += f"lemma l{n}\n  fix x : real\n  show exp(x) >= x - {n}\n"
        text += f"proof\n  have exp(x) >= x - {n} by l{n - 1}(x)\nqed\n"
    return text


def calculation(count: int) -> str:
    links = "".join(f"    <= x*y + {n}*y^2 + {n}\n" for n in range(1, count + 1))
    return (
        f"lemma long\n  fix x y : real\n  show x*y <= x*y + {count}*y^2 + {count}\n"
        f"proof\n  calc x*y\n{links}qed\n"
    )


def large(folder: Path, lemmas: int, links: int) -> Iterator[tuple[str, Timing]]:
    for title, text in {
        f"{lemmas} independent lemmas": independent(lemmas),
        f"{lemmas} lemmas in a chain": chain(lemmas),
        f"a `calc` of {links} links": calculation(links),
    }.items():
        path = folder / "large.proof"
        path.write_text(text)
        yield f"{title}, afresh", time_once([*METRICFAIR, "check", "--fresh", path], LIMIT)
        yield f"{title}, stored", time_once([*METRICFAIR, "check", path], LIMIT)
        stored = path.with_suffix(".cert.json")
        yield f"{title}, `verify`", time_once([*METRICFAIR, "verify", stored], LIMIT)


def edits(folder: Path, repeats: int) -> Iterator[tuple[str, Timing]]:
    """The median time from saving one lemma of 50 to the report."""
    path, plain, watched = folder / "edited.proof", [], []
    for slack in range(repeats + 1):
        path.write_text(independent(50, slack))
        plain.append(time_once([*METRICFAIR, "check", path], LIMIT))
    yield "one lemma of 50 edited, `check`", sorted(plain[1:])[repeats // 2]
    command = [*METRICFAIR, "check", "--watch", "--json", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            process.stdout.readline()
            for slack in range(repeats + 1, 2 * repeats + 1):
                start = time.perf_counter()
                path.write_text(independent(50, slack))
                results = json.loads(process.stdout.readline())["results"]
                code = int(any(each["verdict"] != "proved" for each in results))
                watched.append(Timing(time.perf_counter() - start, code, "", 0))
        finally:
            process.terminate()
    yield "one lemma of 50 edited, `check --watch`", sorted(watched)[repeats // 2]


def written(count: int, slack: int) -> str:
    """Lemmas with proofs of two steps. `slack` edits one step of the lemma in the middle."""
    return "".join(
        f"{lemma(n)}proof\n  have x*y >= {n} - {slack * (n == count // 2)}\n"
        f"  have x^2 >= {n**2}\nqed\n"
        for n in range(1, count + 1)
    )


async def typed(folder: Path, repeats: int, count: int = 200) -> Timing:
    """The median time from an edit to its verdict. Each edit also moves every line."""
    client, news = LanguageClient("benchmark", "1"), asyncio.Queue()
    client.feature("metricfair/verdicts")(lambda params: news.put_nowait(params))
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: None)
    await client.start_io(*map(str, METRICFAIR), "lsp")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    uri, timings = (folder / "typed.proof").as_uri(), []
    for version in range(repeats + 1):
        text, start = "\n" * version + written(count, version), time.perf_counter()
        if version == 0:
            item = types.TextDocumentItem(uri, "metricfair", version, text)
            client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        else:
            name = types.VersionedTextDocumentIdentifier(version=version, uri=uri)
            change = types.TextDocumentContentChangeWholeDocument(text)
            client.text_document_did_change(types.DidChangeTextDocumentParams(name, [change]))
        heard = None
        while not (heard and heard.version == version and heard.done):
            heard = await asyncio.wait_for(news.get(), LIMIT)
        code = int([each.verdict for each in heard.verdicts] != ["proved"] * 3 * count)
        timings.append(Timing(time.perf_counter() - start, code, "", 0))
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return sorted(timings[1:])[repeats // 2]


def served(folder: Path, repeats: int) -> Iterator[tuple[str, Timing]]:
    yield "one step edited in a file of 200 lemmas, `lsp`", asyncio.run(typed(folder, repeats))


BARE_Z3 = "import z3; x, y = z3.Reals('x y'); z3.prove(x*x + y*y >= 2*x*y)"
FROM_PYTHON = "import metricfair_sym as mf; mf.prove('exp(x) <= 1/(1 - x)', assume='x < 1')"
PIPELINE = ["compose", "(A & B) | C", "--notion"]
DISTANCES = [f"--distance={each}" for each in ("A=0.1", "B=0.2", "C=0.3")]


def easy() -> Iterator[tuple[str, list[str], int]]:
    """Each with the exit code that it should have."""
    yield "`--help`", [*METRICFAIR, "--help"], 0
    for claim in "x + 1 > x", "x^2 + y^2 >= 2*x*y", "exp(x) >= 1 + x":
        yield f"`prove` {claim}", [*METRICFAIR, "prove", claim], 0
    yield "`prove` x^2 >= x, which is false", [*METRICFAIR, "prove", "x^2 >= x"], 1
    yield "`prove` with an assumption, from Python", [sys.executable, "-c", FROM_PYTHON], 0
    for notion in "additive", "multiplicative", "two-sided":
        command = [*METRICFAIR, *PIPELINE, notion]
        yield f"`compose` of three, {notion}, symbolic", command, 0
        yield f"`compose` of three, {notion}, numeric", [*command, *DISTANCES], 0


def starts(repeats: int) -> bool:
    """Print whole processes beside a bare Z3 script. False if one gave the wrong answer."""
    bare = time_process([sys.executable, "-c", BARE_Z3], LIMIT, repeats)
    print("| Run | Time | Times the Z3 script |\n|---|---|---|")
    print(f"| a bare Z3 script | {bare.seconds:.3f} s | 1 |")
    right = bare.code == 0
    for title, command, code in easy():
        timing = time_process(command, LIMIT, repeats, code)
        right &= timing.code == code
        ratio = timing.seconds / bare.seconds
        print(f"| {title} | {timing.seconds:.3f} s | {ratio:.1f} |", flush=True)
    return right


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5, help="runs for each median (default 5)")
    parser.add_argument("--lemmas", type=int, default=500, help="in a large file (default 500)")
    parser.add_argument("--links", type=int, default=200, help="in a long calc (default 200)")
    parser.add_argument("--starts", action="store_true", help="time only the easy questions")
    options = parser.parse_args()
    print(f"{machine()}\n")
    failed = not starts(options.repeats)
    if options.starts:
        return int(failed)
    print("\n| Run | Time |\n|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for timings in (
            edits(Path(folder), options.repeats),
            served(Path(folder), options.repeats),
            large(Path(folder), options.lemmas, options.links),
        ):
            for title, timing in timings:
                failed |= timing.code != 0
                print(f"| {title} | {timing} |", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
