#!/bin/sh
# The two steps of a run: compile, then start with a number of processes and a time limit in
# minutes. On some clusters "mpirun -np 4 -maxtime 5 ./program" puts the job in the queue; mpisim
# takes the same options but starts at once. examples/cluster has scripts for PBS and Slurm.
#
# Два шага запуска: трансляция, затем выполнение с заданным числом процессов и пределом времени
# в минутах. На некоторых кластерах команда «mpirun -np 4 -maxtime 5 ./program» ставит задачу в
# очередь; mpisim принимает те же параметры, но запускает программу сразу. Скрипты для PBS и
# Slurm лежат в examples/cluster.
#
#     ./batch_run.sh vector_lecture.c
set -eu

source=${1:?give a C source file}
program=./$(basename "$source" .c).out
mpisim cc "$source" -o "$program" -lm
mpisim run -np 4 -maxtime 5 "$program"
