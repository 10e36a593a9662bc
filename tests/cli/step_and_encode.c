/* Runs a program one instruction at a time, and writes what a processor with Intel PT would have written for it.
 *
 *     step_and_encode PROGRAM REPEATS OVERFLOW_AT
 *
 * It leaves `path` (each instruction's address), `maps` and `packets` in the working folder. The counter reads
 * 1,000,000 plus 10 for each instruction. 500 instructions from number OVERFLOW_AT on are lost, unless that is 0. */
#define _GNU_SOURCE
#include <intel-pt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

enum kind { PLAIN, NOT_TAKEN, TAKEN, CALL, INDIRECT_CALL, INDIRECT_JUMP, RETURN, SYSTEM_CALL };
enum { MOST_STEPS = 1 << 22, LOST = 500 };

static struct step {
    uint64_t ip, return_address;
    enum kind kind;
} steps[MOST_STEPS];
static size_t step_count;

static void require(int holds, const char* what) {
    if (holds) return;
    perror(what);
    exit(1);
}

/* This owes nothing to libipt's decoder, which is under test. */
static enum kind kind_of(const unsigned char* code, uint64_t distance) {
    size_t at = 0;
    while (at < 12 && (memchr("\xf2\xf3\x66\x2e\x3e", code[at], 5) || code[at] >> 4 == 4)) ++at;
    const unsigned first = code[at], second = code[at + 1];
    if (first >> 4 == 7 || (first >= 0xe0 && first <= 0xe3)) return distance == at + 2 ? NOT_TAKEN : TAKEN;
    if (first == 0x0f && second >> 4 == 8) return distance == at + 6 ? NOT_TAKEN : TAKEN;
    if (first == 0x0f && second == 0x05) return SYSTEM_CALL;
    if (first == 0xe8) return CALL;
    if (first == 0xc2 || first == 0xc3) return RETURN;
    if (first == 0xff && (second >> 3 & 7) == 2) return INDIRECT_CALL;
    return first == 0xff && (second >> 3 & 7) == 4 ? INDIRECT_JUMP : PLAIN;
}

static void save_maps(pid_t child) {
    char name[64];
    snprintf(name, sizeof name, "/proc/%d/maps", child);
    FILE *from = fopen(name, "r"), *to = fopen("maps", "w");
    require(from && to, "maps");
    for (int c; (c = getc(from)) != EOF;) putc(c, to);
    fclose(to);
}

static void run(char* program) {
    const pid_t child = fork();
    if (child == 0) {
        require(ptrace(PTRACE_TRACEME, 0, 0, 0) == 0, "ptrace");
        execle(program, program, NULL, (char*[]){NULL});
        require(0, program);
    }
    struct user_regs_struct before, after;
    waitpid(child, NULL, 0);
    require(ptrace(PTRACE_GETREGS, child, 0, &before) == 0, "ptrace");
    for (; step_count < MOST_STEPS; before = after) {
        const long code[2] = {ptrace(PTRACE_PEEKTEXT, child, before.rip, 0),
                              ptrace(PTRACE_PEEKTEXT, child, before.rip + 8, 0)};
        if (kind_of((const unsigned char*)code, 0) == SYSTEM_CALL && before.rax == SYS_exit_group) break;
        ptrace(PTRACE_SINGLESTEP, child, 0, 0);
        waitpid(child, NULL, 0);
        require(ptrace(PTRACE_GETREGS, child, 0, &after) == 0, "ptrace");
        /* A string instruction stops after each round. */
        if (after.rip == before.rip) continue;
        const enum kind kind = kind_of((const unsigned char*)code, after.rip - before.rip);
        const int calls = kind == CALL || kind == INDIRECT_CALL;
        steps[step_count++] =
            (struct step){before.rip, calls ? (uint64_t)ptrace(PTRACE_PEEKDATA, child, after.rsp, 0) : 0, kind};
    }
    steps[step_count++] = (struct step){before.rip, 0, SYSTEM_CALL};
    save_maps(child);
    kill(child, SIGKILL);
}

static struct pt_encoder* encoder;
static struct pt_packet bits = {.type = ppt_tnt_8};
static uint64_t last_ip, returns[64];
static size_t depth;

static void put(struct pt_packet packet) {
    if (bits.payload.tnt.bit_size != 0) require(pt_enc_next(encoder, &bits) > 0, "encoding");
    bits.payload.tnt = (struct pt_packet_tnt){0};
    if (packet.type != ppt_pad) require(pt_enc_next(encoder, &packet) > 0, "encoding");
}

static void put_bit(int taken) {
    bits.payload.tnt.payload = bits.payload.tnt.payload << 1 | (unsigned)taken;
    if (++bits.payload.tnt.bit_size == 6) put((struct pt_packet){.type = ppt_pad});
}

static void put_ip(enum pt_packet_type type, uint64_t ip) {
    const uint64_t changed = ip ^ last_ip;
    const enum pt_ip_compression form = ip == 0              ? pt_ipc_suppressed
                                        : changed >> 16 == 0 ? pt_ipc_update_16
                                        : changed >> 32 == 0 ? pt_ipc_update_32
                                                             : pt_ipc_sext_48;
    put((struct pt_packet){.type = type, .payload.ip = {form, ip}});
    if (ip != 0) last_ip = ip;
}

static void put_time(uint64_t number) {
    put((struct pt_packet){.type = ppt_tsc, .payload.tsc.tsc = 1000000 + 10 * number});
}

static void synchronise(uint64_t ip, uint64_t number) {
    last_ip = depth = 0;
    put((struct pt_packet){.type = ppt_psb});
    put_time(number);
    put((struct pt_packet){.type = ppt_mode, .payload.mode = {.leaf = pt_mol_exec, .bits.exec.csl = 1}});
    if (ip != 0) put_ip(ppt_fup, ip);
    put((struct pt_packet){.type = ppt_psbend});
}

/* `next` is 0 after the last. */
static void put_step(const struct step* step, uint64_t next, uint64_t number) {
    if (step->return_address != 0) {
        if (depth == 64) memmove(returns, returns + 1, --depth * sizeof *returns);
        returns[depth++] = step->return_address;
    }
    if (step->kind == TAKEN || step->kind == NOT_TAKEN) {
        put_bit(step->kind == TAKEN);
    } else if (step->kind == RETURN && depth != 0 && returns[--depth] == next) {
        put_bit(1);
    } else if (step->kind == SYSTEM_CALL) {
        put_ip(ppt_tip_pgd, 0);
        put_time(number + 1);
        if (next != 0) put_ip(ppt_tip_pge, next);
    } else if (step->kind != PLAIN && step->kind != CALL) {
        put_ip(ppt_tip, next);
    }
}

static void encode(uint64_t first_number, size_t overflow_at) {
    uint64_t offset = 0, next_point = 2048;
    synchronise(0, first_number);
    put_ip(ppt_tip_pge, steps[0].ip);
    for (size_t i = 0; i < step_count; ++i) {
        pt_enc_get_offset(encoder, &offset);
        if (i == overflow_at && i != 0) {
            last_ip = depth = 0;
            put((struct pt_packet){.type = ppt_ovf});
            put_ip(ppt_fup, steps[i += LOST].ip);
        } else if (offset >= next_point) {
            synchronise(steps[i].ip, first_number + i);
            next_point = offset + 2048;
        } else if (i % 4999 == 4998) {
            /* An interrupt, in a kernel that is not traced. */
            put_ip(ppt_fup, steps[i].ip);
            put_ip(ppt_tip_pgd, 0);
            put_ip(ppt_tip_pge, steps[i].ip);
        } else if (i % 200 == 199) {
            put_time(first_number + i);
        }
        put_step(&steps[i], i + 1 < step_count ? steps[i + 1].ip : 0, first_number + i);
    }
}

int main(int argc, char** argv) {
    static uint8_t buffer[4 * MOST_STEPS];
    require(argc == 4, "usage");
    run(argv[1]);
    FILE *path = fopen("path", "wb"), *packets = fopen("packets", "wb");
    require(path && packets, "output");
    for (size_t i = 0; i < step_count; ++i) fwrite(&steps[i].ip, 8, 1, path);
    const struct pt_config config = {.size = sizeof config, .begin = buffer, .end = buffer + sizeof buffer};
    encoder = pt_alloc_encoder(&config);
    for (uint64_t round = 0, size = 0; round < strtoull(argv[2], NULL, 10); ++round) {
        pt_enc_sync_set(encoder, 0);
        encode(round * step_count, strtoull(argv[3], NULL, 10));
        pt_enc_get_offset(encoder, &size);
        fwrite(buffer, 1, size, packets);
    }
    return fclose(path) | fclose(packets);
}
