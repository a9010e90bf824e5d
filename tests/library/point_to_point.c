#include "harness.h"

static const int sizes[] = {0, 1, 255, 4096, 4097, 300000};

static int *numbered(int count, int first)
{
    int *data = scratch((size_t)count, sizeof *data);
    for (int i = 0; i < count; i++)
        data[i] = first + i;
    return data;
}

static void check_numbered(const int *data, int count, int first)
{
    for (int i = 0; i < count; i++)
        CHECK(data[i] == first + i);
}

static void attach(int bytes)
{
    MPI_Buffer_attach(scratch((size_t)bytes + MPI_BSEND_OVERHEAD, 1), bytes + MPI_BSEND_OVERHEAD);
}

static void detach(int bytes)
{
    void *start;
    int attached;
    MPI_Buffer_detach(&start, &attached);
    CHECK(start && attached == bytes + MPI_BSEND_OVERHEAD);
}

static void send_in_form(int form, int mode, const int *data, int count)
{
    int (*blocking[])(const void *, int, MPI_Datatype, int, int, MPI_Comm) = {MPI_Send, MPI_Ssend,
                                                                              MPI_Bsend, MPI_Rsend};
    int (*with_request[][4])(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *) = {
        {MPI_Isend, MPI_Issend, MPI_Ibsend, MPI_Irsend},
        {MPI_Send_init, MPI_Ssend_init, MPI_Bsend_init, MPI_Rsend_init}};
    MPI_Request request = MPI_REQUEST_NULL;
    if (form == 2)
        blocking[mode](data, count, MPI_INT, 1, mode, WORLD);
    else
        with_request[form][mode](data, count, MPI_INT, 1, mode, WORLD, &request);
    if (form == 1)
        MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK((request != MPI_REQUEST_NULL) == (form == 1));
    if (form == 1)
        MPI_Request_free(&request);
}

CASE(every_mode_form_and_size, 2)
{
    for (int trial = 0; trial < 12 * LENGTH(sizes); trial++) {
        int count = sizes[trial / 12], *data = numbered(count + 1, rank == 0 ? trial : -count - 1);
        MPI_Request request;
        MPI_Status status;
        if (rank == 1)
            MPI_Irecv(data, count + 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
        MPI_Barrier(WORLD);
        if (rank == 0) {
            attach(4 * count);
            send_in_form(trial % 3, trial % 4, data, count);
            detach(4 * count);
            continue;
        }
        MPI_Wait(&request, &status);
        check_numbered(data, count, trial);
        CHECK(data[count] == -1 && count_in(&status, MPI_INT) == count && status.MPI_SOURCE == 0 &&
              status.MPI_TAG == trial % 4);
    }
}

CASE(messages_do_not_overtake, 3)
{
    MPI_Request requests[60];
    int next[3] = {0}, *data = numbered(300000, 0);
    for (int i = 0; i < LENGTH(requests) && rank > 0; i++)
        MPI_Isend(data, sizes[i % LENGTH(sizes)], MPI_INT, 0, i, WORLD, &requests[i]);
    if (rank > 0)
        MPI_Waitall(LENGTH(requests), requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < 2 * LENGTH(requests) && rank == 0; i++) {
        MPI_Status status;
        MPI_Recv(data, 300000, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
        CHECK(status.MPI_TAG == next[status.MPI_SOURCE]++);
    }
}

CASE(synchronous_send_waits_for_its_receive, 2)
{
    int value = 7, done = 0;
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == 0)
        MPI_Issend(&value, 1, MPI_INT, 1, 0, WORLD, &request);
    for (int i = 0; i < 1000 && rank == 0; i++) {
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        CHECK(!done);
    }
    MPI_Barrier(WORLD);
    if (rank == 1)
        MPI_Recv(&value, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

CASE(buffered_send_keeps_its_own_copy, 2)
{
    int *data = numbered(100000, 5);
    if (rank == 0) {
        attach(400000);
        MPI_Bsend(data, 100000, MPI_INT, 1, 0, WORLD);
    }
    memset(data, 0, 400000);
    MPI_Barrier(WORLD);
    if (rank == 0) {
        detach(400000);
        return;
    }
    MPI_Recv(data, 100000, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    check_numbered(data, 100000, 5);
}

/* Returns how many requests it completed. */
static int complete_some(int way, MPI_Request requests[4])
{
    int flag = 1, count = 0, index = 0, indices[4] = {0};
    MPI_Status statuses[4];
    if (way == 0)
        MPI_Waitany(4, requests, &index, statuses);
    else if (way == 1)
        MPI_Testany(4, requests, &index, &flag, statuses);
    else if (way == 2)
        MPI_Waitsome(4, requests, &count, indices, statuses);
    else if (way == 3)
        MPI_Testsome(4, requests, &count, indices, statuses);
    else
        MPI_Testall(4, requests, &flag, statuses);
    CHECK(way > 1 || !flag || statuses[0].MPI_TAG == index);
    for (int i = 0; i < count; i++)
        CHECK(statuses[i].MPI_TAG == indices[i]);
    return way < 2 ? flag : way < 4 ? count : 4 * flag;
}

CASE(each_way_of_completing, 2)
{
    int got[4], index, count, flag;
    MPI_Request requests[4];
    MPI_Status status;
    for (int i = 0; i < 4; i++)
        MPI_Recv_init(&got[i], 1, MPI_INT, 1 - rank, i, WORLD, &requests[i]);
    for (int way = 0; way < 5; way++) {
        MPI_Startall(4, requests);
        for (int i = 3; i >= 0; i--)
            MPI_Send(&(int){10 * way + i}, 1, MPI_INT, 1 - rank, i, WORLD);
        for (flag = 0; !flag;)
            MPI_Request_get_status(requests[3], &flag, &status);
        CHECK(status.MPI_TAG == 3);
        for (int done = 0; done != 4;)
            done += complete_some(way, requests);
        check_numbered(got, 4, 10 * way);
    }
    MPI_Waitany(4, requests, &index, &status);
    MPI_Waitsome(4, requests, &count, got, MPI_STATUSES_IGNORE);
    CHECK(index == MPI_UNDEFINED && count == MPI_UNDEFINED && status.MPI_SOURCE == MPI_ANY_SOURCE);
}

CASE(probes_see_and_take, 2)
{
    int *data = numbered(9000, 0), flag;
    MPI_Status status;
    MPI_Message first, second;
    MPI_Request requests[3];
    for (int i = 0; i < 3; i++)
        MPI_Isend(data + i, 8000 >> (5 * i), MPI_INT, 1 - rank, 4, WORLD, &requests[i]);
    MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
    CHECK(count_in(&status, MPI_INT) == 8000 && status.MPI_TAG == 4 &&
          status.MPI_SOURCE == 1 - rank);
    MPI_Iprobe(1 - rank, 5, WORLD, &flag, &status);
    CHECK(!flag);
    MPI_Mprobe(1 - rank, 4, WORLD, &first, &status);
    while (!flag)
        MPI_Improbe(1 - rank, 4, WORLD, &flag, &second, &status);
    int *got = scratch(8000, sizeof *got);
    MPI_Request request;
    MPI_Recv(got, 7, MPI_INT, 1 - rank, 4, WORLD, &status);
    check_numbered(got, 7, 2);
    MPI_Imrecv(got, 250, MPI_INT, &second, &request);
    MPI_Wait(&request, &status);
    check_numbered(got, 250, 1);
    MPI_Mrecv(got, 8000, MPI_INT, &first, &status);
    check_numbered(got, 8000, 0);
    CHECK(first == MPI_MESSAGE_NULL);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
}

static bool cancel(MPI_Request *request)
{
    MPI_Status status;
    int cancelled;
    MPI_Cancel(request);
    MPI_Wait(request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    return cancelled;
}

CASE(cancel_works_until_the_match, 2)
{
    int *data = numbered(300000, 0), value = 0;
    MPI_Request request;
    MPI_Irecv(&value, 1, MPI_INT, 1 - rank, 1, WORLD, &request);
    CHECK(cancel(&request));
    for (int i = 0; i < LENGTH(sizes); i++) {
        MPI_Isend(data, sizes[i], MPI_INT, 1 - rank, 2, WORLD, &request);
        CHECK(cancel(&request));
    }
    MPI_Barrier(WORLD);
    MPI_Isend(&data[9], 1, MPI_INT, 1 - rank, 2, WORLD, &request);
    MPI_Recv(&value, 1, MPI_INT, 1 - rank, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
    CHECK(!cancel(&request) && value == 9);
    MPI_Issend(NULL, 0, MPI_INT, rank, 3, WORLD, &request);
    MPI_Probe(rank, 3, WORLD, MPI_STATUS_IGNORE);
    MPI_Cancel(&request);
    MPI_Test(&request, &value, MPI_STATUS_IGNORE);
    CHECK(value); /* a send to oneself is withdrawn at once */
}

CASE(shifts_in_a_ring_and_a_line, 5)
{
    int left = (rank + size - 1) % size, *data = numbered(50000, rank), got = -1;
    MPI_Status status;
    MPI_Sendrecv_replace(data, 50000, MPI_INT, (rank + 1) % size, 0, left, 0, WORLD, &status);
    check_numbered(data, 50000, left);
    MPI_Sendrecv(&rank, 1, MPI_INT, rank + 1 < size ? rank + 1 : MPI_PROC_NULL, 0, &got, 1, MPI_INT,
                 rank ? left : MPI_PROC_NULL, 0, WORLD, &status);
    CHECK(got == rank - 1 && status.MPI_SOURCE == (rank ? left : MPI_PROC_NULL) &&
          count_in(&status, MPI_INT) == (rank > 0));
}

CASE(freed_request_still_delivers, 2)
{
    int *data = numbered(50000, rank);
    MPI_Request request;
    if (rank == 0) {
        MPI_Isend(data, 50000, MPI_INT, 1, 0, WORLD, &request);
        MPI_Request_free(&request);
    } else
        MPI_Recv(data, 50000, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    check_numbered(data, 50000, 0);
}

CASE(truncation_is_returned_in_the_status, 2)
{
    int *data = numbered(50000, 0), got[2] = {0};
    MPI_Request requests[2];
    MPI_Status statuses[2];
    return_errors();
    for (int count = 2; count <= 50000; count *= 25000) {
        MPI_Isend(data, count, MPI_INT, 1 - rank, 0, WORLD, &requests[0]);
        MPI_Irecv(got, 1, MPI_INT, 1 - rank, 0, WORLD, &requests[1]);
        FAILS_WITH(MPI_ERR_IN_STATUS, MPI_Waitall(2, requests, statuses));
        CHECK(statuses[0].MPI_ERROR == MPI_SUCCESS &&
              class_of(statuses[1].MPI_ERROR) == MPI_ERR_TRUNCATE && got[1] == 0);
    }
}

CASE(message_over_2_gib, 2)
{
    enum { BLOCK = 1 << 20, BLOCKS = 2049 };
    MPI_Datatype block;
    MPI_Status status;
    MPI_Count bytes;
    char *data = scratch(BLOCKS, BLOCK);
    MPI_Type_contiguous(BLOCK, MPI_CHAR, &block);
    MPI_Type_commit(&block);
    if (rank == 0) {
        data[0] = 1;
        data[(size_t)BLOCK * BLOCKS - 1] = 2;
        MPI_Send(data, BLOCKS, block, 1, 0, WORLD);
        return;
    }
#if MPI_VERSION >= 4
    MPI_Recv_c(data, (MPI_Count)BLOCK * BLOCKS, MPI_CHAR, 0, 0, WORLD, &status);
#else
    MPI_Recv(data, BLOCKS, block, 0, 0, WORLD, &status);
#endif
    MPI_Get_elements_x(&status, block, &bytes);
    CHECK(bytes == (MPI_Count)BLOCK * BLOCKS && count_in(&status, MPI_CHAR) == MPI_UNDEFINED &&
          data[0] == 1 && data[bytes - 1] == 2);
}
