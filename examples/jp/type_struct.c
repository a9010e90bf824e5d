/* MPI_Type_create_struct gives each block its own type too. Its displacements are in bytes, and
 * offsetof supplies them, because the compiler decides the padding. A member that is not listed
 * is not sent.
 *
 * MPI_Type_create_struct ではブロックごとに型も指定する。位置はバイト数で表す。パディングは
 * コンパイラが決めるので、位置は offsetof で求める。指定しなかったメンバーは送られない。
 *
 * ranks: 2
 * verdict: ok
 * prints: rank 1 record 1: xyz, cell 3 4, mass 1.5, scratch 0
 */
#include <mpi.h>
#include <stddef.h>
#include <stdio.h>

enum { RECORDS = 2, BLOCKS = 3 };

struct record {
    char code[3];
    double scratch; /* Of use only to its own rank. */
    int cell[2];
    float mass;
};

static MPI_Datatype make_record_type(void)
{
    const int lengths[BLOCKS] = {2, 1, 3};
    const MPI_Aint displacements[BLOCKS] = {offsetof(struct record, cell),
                                            offsetof(struct record, mass),
                                            offsetof(struct record, code)};
    const MPI_Datatype types[BLOCKS] = {MPI_INT, MPI_FLOAT, MPI_CHAR};
    MPI_Datatype members, type;
    MPI_Type_create_struct(BLOCKS, lengths, displacements, types, &members);
    /* MPI steps through an array by the extent, so that must be the size of the C struct. */
    MPI_Type_create_resized(members, 0, sizeof(struct record), &type);
    MPI_Type_free(&members);
    MPI_Type_commit(&type);
    return type;
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size < 2) {
        if (rank == 0)
            fprintf(stderr, "run this with at least 2 ranks\n");
        MPI_Finalize();
        return 1;
    }

    MPI_Datatype type = make_record_type();
    struct record records[RECORDS] = {0};
    if (rank == 0) {
        int bytes;
        MPI_Type_size(type, &bytes);
        printf("code at byte %zu, cell at %zu, mass at %zu; %d of %zu bytes are sent\n",
               offsetof(struct record, code), offsetof(struct record, cell),
               offsetof(struct record, mass), bytes, sizeof(struct record));
        records[0] = (struct record){{'a', 'b', 'c'}, 99, {1, 2}, 0.5F};
        records[1] = (struct record){{'x', 'y', 'z'}, 99, {3, 4}, 1.5F};
        MPI_Send(records, RECORDS, type, 1, 0, MPI_COMM_WORLD);
    } else if (rank == 1) {
        MPI_Recv(records, RECORDS, type, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    for (int i = 0; rank < 2 && i < RECORDS; i++)
        printf("rank %d record %d: %.3s, cell %d %d, mass %g, scratch %g\n", rank, i,
               records[i].code, records[i].cell[0], records[i].cell[1], records[i].mass,
               records[i].scratch);

    MPI_Type_free(&type);

    MPI_Finalize();
    return 0;
}
