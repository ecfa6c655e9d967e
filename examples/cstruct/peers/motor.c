// Reads a command and a status, applies the one to the other, and writes both back.
#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct __attribute__((packed)) command {
    uint8_t motor;
    double speed;
    bool enable;
    int16_t steps;
    char label[8];
};

struct status {
    uint8_t motor;
    double position;
    bool moving;
    float currents[3];
};

int main(void) {
    struct command command;
    struct status status;
    if (fread(&command, sizeof command, 1, stdin) != 1 || fread(&status, sizeof status, 1, stdin) != 1) {
        fputs("motor: short request\n", stderr);
        return 1;
    }

    status.motor = command.motor;
    status.position += command.speed * command.steps;
    status.moving = command.enable;
    for (int i = 0; i < 3; i++) {
        status.currents[i] *= 2;
    }
    command.steps = 0;
    command.label[0] = toupper((unsigned char)command.label[0]);

    return fwrite(&command, sizeof command, 1, stdout) != 1 || fwrite(&status, sizeof status, 1, stdout) != 1;
}
