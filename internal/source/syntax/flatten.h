// One call into C parses a text and lays its tree out flat; a call for each node would cost more than the parse.
#include <stdint.h>

enum { OPDEV_PARSED, OPDEV_TOO_DEEP, OPDEV_TOO_TANGLED, OPDEV_NO_MEMORY };

// Nodes are in preorder.
typedef struct {
  uint32_t start, end, children;
  uint16_t kind;
  uint8_t field, broken;
} opdev_node;

typedef struct {
  opdev_node *nodes;  // the caller frees them
  uint32_t count;
  int status;
} opdev_tree;

void opdev_use_system_allocator(void);
opdev_tree opdev_parse(const void *language, const char *text, uint32_t length, uint32_t max_depth);
