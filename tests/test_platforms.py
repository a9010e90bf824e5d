"""Modelled machines: their files, placement, closed-form times, `model`, `scale` and `calibrate`."""

import csv
import json
import re
import xml.etree.ElementTree as ElementTree

import pytest
from support import EXCHANGE, ROOT, SANITIZED

FREE = ["--compute", "free"]
# One byte takes 1 ns on a link, and neither calls nor copies take any time.
PLAIN = """[machine]
ranks_per_node = 1
[memory]
overhead = 0
copy_bandwidth = inf
[network]
latency = 1 us
hop_latency = 100 ns
overhead = 0
bandwidth = 1 GB/s
eager_limit = 1 KiB
"""
TORUS = PLAIN + "topology = torus\nengines = 4\n"
TREE = PLAIN + "topology = fat-tree\nnodes_per_switch = 2\nuplinks = 1\n"
BIG = 100_000

# Each pair of arguments is a message's sender and receiver.
MESSAGES = """MPI_Request all[16]; int count = 0, bytes = atoi(argv[1]);
    for (int i = 2; i < argc; i += 2) {
        if (rank == atoi(argv[i])) MPI_Isend(data, bytes, MPI_BYTE, atoi(argv[i + 1]), i, W, &all[count++]);
        if (rank == atoi(argv[i + 1])) MPI_Irecv(data + 50000, bytes, MPI_BYTE, atoi(argv[i]), i, W, &all[count++]);
    }
    MPI_Waitall(count, all, MPI_STATUSES_IGNORE);"""

NAMES = """char name[MPI_MAX_PROCESSOR_NAME]; int length, near; MPI_Comm node;
    MPI_Get_processor_name(name, &length);
    MPI_Comm_split_type(W, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node); \
MPI_Comm_size(node, &near); MPI_Comm_free(&node);
    printf("%d %s %d WHICH\\n", rank, name, near);"""


def platform(shell, text):
    (shell.folder / "machine.ini").write_bytes(text if isinstance(text, bytes) else text.encode())
    return ["--platform", "machine.ini"]


def nanoseconds(shell, *words):
    result = shell.run(*words)
    assert result.verdict == "ok", result.stderr
    return round(result.report["virtual_seconds"] * 1e9)


def rows(shell, *words):
    result = shell.mpisim(words[0], "--report", shell.report, *words[1:])
    assert result.returncode == 0, result.stderr
    return json.loads(shell.report.read_text())["rows"]


def test_times_in_closed_form(shell):
    program = shell.build(shell.source(MESSAGES))
    for text, options, bytes_, pairs, wanted in [
        (PLAIN, [], 1000, "0 1", 1000 + 1000),
        (PLAIN, [], BIG, "0 1", 3 * 1000 + BIG),
        (PLAIN, [], BIG, "0 1 1 0 2 3", 3 * 1000 + BIG),
        (PLAIN, [], BIG, "0 1 0 2", 3 * 1000 + 2 * BIG),  # one engine
        (PLAIN + "engines = 2", [], BIG, "0 1 0 2", 3 * 1000 + BIG),
        (PLAIN + "handshake = 5 us", [], BIG, "0 1", 8 * 1000 + BIG),
        (TORUS, ["--shape", "8x1x1"], 1000, "0 3", 1200 + 1000),
        (TORUS, ["--shape", "8x1x1"], 1000, "0 7", 1000 + 1000),  # round the back
        (TORUS, ["--shape", "2x2x2"], 1000, "0 7", 1200 + 1000),
        (TORUS, ["--shape", "8x1x1"], BIG, "0 2 1 3", 3 * 1100 + 2 * BIG),  # both use the link from 1 to 2
        (TORUS, ["--shape", "8x1x1"], BIG, "0 2 3 1", 3 * 1100 + BIG),  # in opposite directions
        (TORUS, ["--shape", "4x2x1"], BIG, "0 5 1 6", 3 * 1100 + BIG),  # x first, so they do not meet
        (TREE, [], BIG, "0 1 2 3", 3 * 1000 + BIG),
        (TREE, [], BIG, "0 2 1 3", 3 * 1200 + 2 * BIG),
        (PLAIN + "[coprocessor]\ncount = 1\nlatency = 4 us\nbandwidth = 500 MB/s",
         ["-host", "a,a-mic0,b,c,d,e,f,g"], BIG, "0 1", 3 * 4000 + 2 * BIG),
    ]:
        assert nanoseconds(shell, "-n", 8, *platform(shell, text), *options, *FREE,
                           program, bytes_, *pairs.split()) == \
            pytest.approx(wanted, abs=2), (text, pairs)  # posting a receive takes 1 ns


@pytest.mark.parametrize("progress, send_overlaps, collective_overlaps",
                         [("nothing", False, False), ("transfers", True, False), ("collectives", True, True)])
def test_progress_while_computing(shell, progress, send_overlaps, collective_overlaps):
    program = shell.build(shell.source("""static int got[25000];
        if (argc > 1) MPI_Iallreduce(data, got, 25000, MPI_INT, MPI_SUM, W, &request);
        else if (rank % 2) MPI_Irecv(got, 25000, MPI_INT, rank - 1, 0, W, &request);
        else MPI_Isend(data, 25000, MPI_INT, rank + 1, 0, W, &request);
        usleep(1000); MPI_Wait(&request, &status);"""))
    options = ["-n", 4, *platform(shell, PLAIN.replace("[memory]", f"progress = {progress}\n[memory]"))]
    assert (nanoseconds(shell, *options, program) < 1_010_000) == send_overlaps
    assert (nanoseconds(shell, *options, program, "all") < 1_010_000) == collective_overlaps


def test_a_test_call_moves_a_rendezvous_on(shell):
    source = shell.source("""int done;
        if (rank) MPI_Irecv(data, 25000, MPI_INT, 0, 0, W, &request); \
else MPI_Isend(data, 25000, MPI_INT, 1, 0, W, &request);
        for (int i = 0; i < 10; i++) { for (volatile int j = 0; j < 10000; j++); MPI_Test(&request, &done, &status); }
        printf("%d", done); MPI_Wait(&request, &status);""")
    assert shell.output("--platform", "cluster", source) == "11"


def test_each_medium_has_its_eager_limit(shell):
    source = shell.source("SEND(512, 1 - rank, 0); RECV(512, 1 - rank, 0);")
    assert shell.run(*platform(shell, PLAIN), "-N", 2, source).verdict == "ok"
    assert "2 KiB is over the 1 KiB eager limit" in shell.run(*platform(shell, PLAIN), source).stderr
    steps = shell.mpisim("view", "-n", 3, "-N", 2, *platform(shell, PLAIN),
                         shell.source("if (rank == 0) SEND(5000, 1, 0); if (rank == 1) RECV(5000, 0, 0);"))
    assert "over the 16 KiB eager limit" in steps.stdout


def test_placement(shell):
    program = shell.build(shell.source(NAMES.replace("WHICH", "host")))
    shell.build(shell.source(NAMES.replace("WHICH", "native")), name="program.mic")
    (shell.folder / "nodes").write_bytes(b"\xef\xbb\xbfcn332\r\ncn332\r\n# given too\r\ncn332-mic1 : 2")
    mixed = ["cn332 2 host"] * 2 + ["cn332-mic1 2 native"] * 2
    for words, wanted in [
        (["-n", 2, program], ["localhost 2 host"] * 2),
        (["-n", 3, "--platform", "cluster", "-N", 2, program], ["node0 2 host", "node0 2 host", "node1 1 host"]),
        (["-n", 3, "-host", "a,b", program], ["a 2 host", "b 1 host", "a 2 host"]),
        (["-n", 4, "--platform", "phi", "-machinefile", "nodes", "--native", "./program.mic", program], mixed),
        (["-n", 4, "--platform", "phi", "-machinefile", "nodes", "-genv", "I_MPI_MIC_POSTFIX", ".mic", program], mixed),
        (["--platform", "phi", "-host", "cn332", "-n", 2, program, ":",
          "-host", "cn332-mic1", "-n", 2, "./program.mic"], mixed),
    ]:
        assert [line.split(" ", 1)[1] for line in sorted(shell.output(*words).splitlines())] == wanted


def test_slow_and_crowded_cores(shell):
    source = shell.source("for (int i = 0; i < 100000; i++) data[i] = i;")
    host, coprocessor, crowded = (nanoseconds(shell, "--platform", "phi", "-n", ranks, "-host", name, source)
                                  for name, ranks in [("cn331", 1), ("cn331-mic0", 1), ("cn331", 48)])
    assert coprocessor / host == pytest.approx(2.5 / 1.2, rel=1e-3) and crowded / host == pytest.approx(2, rel=1e-3)


def test_laptop_file_is_the_default(shell):
    assert rows(shell, "model", "allreduce", "-n", 6, "-N", 2) == rows(
        shell, "model", "allreduce", "-n", 6, "-N", 2, "--platform", "laptop")


def test_platform_file_as_people_save_it(shell):
    def timed(text):
        return rows(shell, "model", "bcast", "-n", 8, "--bytes", "1K,1M", *platform(shell, text))

    wanted = timed(TORUS)
    for text in [b"\xef\xbb\xbf" + TORUS.replace("\n", "\r\n").encode(), TORUS.rstrip(),
                 TORUS.replace(" GB/s", "GB/s").replace(" = ", "="),
                 TORUS.replace("1 GB/s", "8 Gbit/s").replace("1 us", "0,001 ms"), TORUS.replace("\n", " ; why\n\n  "),
                 "# Ж\n".encode("cp1251")
                 + TORUS.replace("1 us", "１\u00a0µs").replace("[network]", "[Network]").encode()]:
        assert timed(text) == wanted


@pytest.mark.parametrize("text, complaint", [
    ("[network]\n\nlatncy = 1 us", "machine.ini:3: [network] has no 'latncy'; did you mean latency?"),
    ("[network]\nbandwidth = 10", "machine.ini:2: bandwidth takes a bandwidth"),
    ("[network]\nbandwidth = 1,000 MB/s", "machine.ini:2: bandwidth"),
    ("[network]\nlatency = -1 us", "machine.ini:2: latency takes a time"),
    ("[network]\nlatency = nan us", "machine.ini:2: latency takes a time"),
    ("[network]\nengines = 1\nengines = 2", "machine.ini:3: engines was already set on line 2"),
    ("[network]\ntopology = ring", "machine.ini:2: topology takes one of"),
    ("[network]\nshape = 2x2", "machine.ini:2: only a torus"),
    ("[netwrk]\nlatency = 1 us", "machine.ini:2: latency is under [netwrk]"),
    ("[network]\nlatency 1 us", "machine.ini:2: 'latency 1 us' is neither"),
    ("[node]\nnames = %s%n", "machine.ini:2: names takes"),
    ("[node]\ncount = 1\ncores = 1", "2 ranks do not fit"),
    ("", "sets nothing"),
    ("[network]".encode("utf-16"), "UTF-16"),
])
def test_bad_platform_file(shell, text, complaint):
    result = shell.mpisim("run", *platform(shell, text), EXCHANGE)
    assert result.returncode == 2 and complaint in result.stderr


def test_bad_host_file(shell):
    for text, complaint in [("cn331\ncn331-mic2", "nodes:2: there is no cn331-mic2"),
                            ("a\nb\nc\nd\ne\nf", "nodes:6: f is one host too many"),
                            ("cn331\n\ncn332:x", "nodes:3: 'cn332:x' is not")]:
        (shell.folder / "nodes").write_text(text)
        result = shell.mpisim("run", "--platform", "phi", "--hostfile", "nodes", EXCHANGE)
        assert result.returncode == 2 and complaint in result.stderr


COLLECTIVE = """static double in[40000], out[40000]; int count = atoi(argv[2]) / 8;
    for (int i = 0; i < count; i++) in[i] = rank + i;
    if (*argv[1] == 'b') MPI_Bcast(in, count, MPI_DOUBLE, 0, W);
    if (*argv[1] == 'r') MPI_Reduce(in, out, count, MPI_DOUBLE, MPI_SUM, 0, W);
    if (*argv[1] == 'a') MPI_Allreduce(in, out, count, MPI_DOUBLE, MPI_SUM, W);
    for (int i = 0; i < count; i++)
        if (*argv[1] == 'b' ? in[i] != i : (*argv[1] == 'a' || rank == 0) \
&& out[i] != size * (size - 1) / 2 + 1.0 * size * i) abort();"""


@pytest.mark.parametrize("machine", [["--platform", "k", "-n", 4 if SANITIZED else 24],
                                     ["--platform", "cluster", "-N", 2, "-n", 3 if SANITIZED else 7]],
                         ids=["k", "cluster"])
def test_model_agrees_with_a_simulated_run(shell, machine):
    program = shell.build(shell.source(COLLECTIVE))
    for collective in ("allreduce",) if SANITIZED else ("bcast", "reduce", "allreduce"):
        for row in rows(shell, "model", collective, *machine, "--bytes", "2K,300K"):
            simulated = nanoseconds(shell, *machine, "--algorithm", f"{collective}={row['algorithm']}",
                                    *FREE, program, collective, row["bytes"])
            assert row["seconds"] * 1e9 == pytest.approx(simulated, rel=0.02), row


@pytest.mark.skipif(SANITIZED, reason="each rank would be a process there")
def test_model_agrees_with_a_program_on_thousands_of_nodes(shell):
    machine = ["--platform", "k", "--shape", "15x16x10", "-n", 2400]
    program = shell.build(ROOT / "lessons/25-torus/timed.c")
    for row in rows(shell, "model", "allreduce", *machine, "--bytes", "4K",
                    "--algorithm", "recursive-doubling,rabenseifner,trinaryx3"):
        words = shell.output(*machine, "--algorithm", f"allreduce={row['algorithm']}", *FREE, program, 512).split()
        assert words[0] == "2400" and float(words[-2]) == pytest.approx(row["seconds"] * 1e6, rel=0.02), row


@pytest.mark.parametrize("shape, nodes", [("4x3x2", 24), ("2x2x2", 8), ("5x4x1", 20), ("1x6x1", 6)])
def test_trinaryx3_uses_each_link_to_a_neighbour_once(shell, shape, nodes):
    trees = sum(side != "1" for side in shape.split("x"))
    words = ["--algorithm", "trinaryx3", "--shape", shape, "-n", nodes, "--bytes", "12M"]
    for collective in ("bcast", "reduce"):
        links = shell.mpisim("model", collective, *platform(shell, TORUS.replace("engines = 4", "engines = 8")),
                             *words).stdout
        assert re.findall(r"link [-+][xyz] from \S+ ([\d.]+)\sMiB", links) == [f"{12 / trees:.1f}"] * 3
    assert rows(shell, "model", "bcast", *platform(shell, TORUS), *words) == \
        rows(shell, "model", "bcast", *platform(shell, TORUS.replace("100 ns", "1 s")), *words)


def test_trinaryx3_over_ucx(shell):
    program = shell.build(shell.source(COLLECTIVE))
    shell.output("--real", "-n", 8, "--shape", "2x2x2", "--algorithm", "allreduce=trinaryx3",
                 program, "allreduce", 300000)


@pytest.mark.skipif(SANITIZED, reason="it takes long there")
def test_long_ring_is_extrapolated_closely(shell):
    words = ["model", "allreduce", "--platform", "k", "-n", 2197, "--bytes", "1M", "--algorithm", "ring"]
    (estimate,), (exact,) = rows(shell, *words), rows(shell, *words, "--exact")
    assert estimate["extrapolated"] and estimate["messages"] == exact["messages"]
    assert estimate["seconds"] == pytest.approx(exact["seconds"], rel=0.01)


def test_scale_finds_the_serial_share(shell):
    strong = rows(shell, "scale", "--ranks", "1,2,4", "--csv", "table.csv", "--svg", "plot.svg",
                  shell.source("usleep(1000 + 8000 / size); puts(\"x\");"))
    assert [row["alpha"] for row in strong] == [None, pytest.approx(1 / 8, rel=1e-3), pytest.approx(1 / 8, rel=1e-3)]
    assert (strong[2]["speedup"], strong[2]["efficiency"]) == pytest.approx((3, 0.75), rel=1e-3)
    assert [row["ranks"] for row in csv.DictReader((shell.folder / "table.csv").open())] == ["1", "2", "4"]
    assert "Strong scaling" in "".join(ElementTree.parse(shell.folder / "plot.svg").getroot().itertext())
    weak = rows(shell, "scale", "--weak", "--ranks", "2,8", shell.source("usleep(1000 * size + 4000);"))
    assert (weak[1]["alpha"], weak[1]["efficiency"]) == pytest.approx((2, 5 / 12), rel=1e-3)
    assert rows(shell, "scale", "--ranks", "1,2", shell.source("usleep(1000 * size);"))[1]["alpha"] is None
    assert shell.mpisim("scale", "--ranks", "1,2", shell.source("if (rank) RECV(1, 0, 0);")).returncode == 3


def test_scale_in_real_time(shell):
    assert all(row["seconds"] >= 0.02
               for row in rows(shell, "scale", "--real", "--ranks", "1,2", shell.source("usleep(20000);")))


@pytest.mark.skipif(SANITIZED, reason="it takes long there")
def test_calibrated_file_gives_the_times_that_were_fitted(shell):
    assert shell.mpisim("calibrate", "-o", "mine.ini").returncode == 0
    fitted = dict(re.findall(r"(\d+) B .* fitted as +([\d.]+)", (shell.folder / "mine.ini").read_text()))
    program = shell.build(ROOT / "bench/workloads/pingpong.c")
    for size in ("1024", "1048576"):
        simulated = shell.output("--platform", "mine.ini", *FREE, program, 100, size).split("one_way_us=")[1]
        assert float(simulated) == pytest.approx(float(fitted[size]), rel=0.05)
