/* Uses <bitflect/client.h> as C99: prints the world after the packets of a file, which has one in hex on each line. */
#include <stdio.h>

#include <bitflect/client.h>

static int digit(int character) { return character <= '9' ? character - '0' : character - 'a' + 10; }

static int read_packets(bitflect_receiver* receiver, FILE* file, bitflect_error* error) {
  static unsigned char packet[1 << 16];
  size_t size = 0;
  for (int next = fgetc(file); next != EOF && size < sizeof packet; next = fgetc(file)) {
    if (next != '\n') {
      packet[size++] = (unsigned char)(16 * digit(next) + digit(fgetc(file)));
      continue;
    }
    if (bitflect_receiver_read(receiver, packet, size, error) != 0) return 1;
    size = 0;
  }
  return 0;
}

int main(int argc, char** argv) {
  static unsigned char compact[1 << 16];
  bitflect_error error = {0, "usage: example SCHEMA <PACKETS"};
  FILE* const file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  bitflect_receiver* receiver = NULL;
  if (file != NULL) {
    bitflect_schema* const schema = bitflect_schema_open(compact, fread(compact, 1, sizeof compact, file), &error);
    fclose(file);
    if (schema != NULL) receiver = bitflect_receiver_open(schema, NULL, 0, &error);
    bitflect_schema_close(schema);
  }
  const int has_failed = receiver == NULL || read_packets(receiver, stdin, &error) != 0;
  puts(has_failed ? error.message : bitflect_receiver_json(receiver));
  bitflect_receiver_close(receiver);
  return has_failed;
}
