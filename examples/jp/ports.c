/* Ports connect processes that need share no communicator. The server opens a port and
 * publishes it under a name; the client looks that up and connects. Both parts are in one job
 * here, because how far a published name reaches depends on the library.
 *
 * ポートを使うと、コミュニケータを共有していないプロセスどうしでも接続できる。サーバはポートを
 * 開いて名前を公開し、クライアントはその名前で検索して接続する。公開した名前が届く範囲は
 * 実装依存なので、この例では両方を 1 つのジョブで動かす。
 *
 * ranks: 2
 * verdict: ok
 * prints: the client asked for the square of 7 and got 49
 */
#include <mpi.h>
#include <stdio.h>

static const char service[] = "squares";

static void serve(void)
{
    char port[MPI_MAX_PORT_NAME];
    MPI_Open_port(MPI_INFO_NULL, port);
    MPI_Publish_name(service, MPI_INFO_NULL, port);
    MPI_Barrier(MPI_COMM_WORLD); /* Looking up a name that is not yet published is an error. */

    MPI_Comm client;
    int number;
    MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &client);
    MPI_Recv(&number, 1, MPI_INT, 0, 0, client, MPI_STATUS_IGNORE);
    number *= number;
    MPI_Send(&number, 1, MPI_INT, 0, 0, client);
    MPI_Comm_disconnect(&client);

    MPI_Unpublish_name(service, MPI_INFO_NULL, port);
    MPI_Close_port(port);
}

static void ask(int number)
{
    char port[MPI_MAX_PORT_NAME];
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Lookup_name(service, MPI_INFO_NULL, port);

    MPI_Comm server; /* An intercommunicator: rank 0 is the other side's. */
    int square;
    MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &server);
    MPI_Sendrecv(&number, 1, MPI_INT, 0, 0, &square, 1, MPI_INT, 0, 0, server, MPI_STATUS_IGNORE);
    MPI_Comm_disconnect(&server);
    printf("the client asked for the square of %d and got %d\n", number, square);
}

enum { RANKS = 2 };

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size != RANKS) {
        if (rank == 0)
            fprintf(stderr, "run this with %d ranks\n", RANKS);
        MPI_Finalize();
        return 1;
    }

    if (rank == 0)
        serve();
    else
        ask(7);

    MPI_Finalize();
    return 0;
}
