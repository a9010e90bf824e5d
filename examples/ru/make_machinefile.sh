#!/bin/sh
# Prints a machinefile for a PBS job with Xeon Phi coprocessors. PBS's node list has only the
# hosts, so a line is added for each coprocessor that the job was given: the virtual node
# cn331[0] stands for cn331-mic0. The argument is the number of ranks on each (default 2).
#
# Печатает machinefile для задачи PBS с сопроцессорами Xeon Phi. В списке узлов PBS есть только
# хосты, поэтому к нему добавляется по строке на каждый выделенный задаче сопроцессор:
# виртуальному узлу cn331[0] соответствует cn331-mic0. Аргумент задаёт число процессов на каждом
# сопроцессоре (по умолчанию 2).
#
#     ./make_machinefile.sh 3 >machinefile
#     mpirun -machinefile machinefile ./hello_hosts
set -eu

ranks=${1:-2}
case $ranks in
0* | *[!0-9]*)
    echo "usage: $0 [RANKS_ON_EACH_COPROCESSOR]" >&2
    exit 2
    ;;
esac

job=$(qstat -f "${PBS_JOBID:?run this inside a PBS job}")
cat "$PBS_NODEFILE"

# qstat folds a long value, even in the middle of a name, onto lines that begin with a tab.
printf '%s\n' "$job" |
    awk '!/^\t/ { wanted = ($1 == "exec_vnode") } wanted { sub(/^\t/, ""); printf "%s", $0 }' |
    grep -o '[[:alnum:]._-]*\[[0-9]*\]' | sort -u | sed "s/\[\([0-9]*\)\]/-mic\1:$ranks/"
