#include "flatten.h"

#include <stdbool.h>
#include <stdlib.h>

// The part of tree-sitter's C API that is used here. go-tree-sitter links the library in, and cgo
// cannot include a header from another module.
typedef struct TSParser TSParser;
typedef struct TSTree TSTree;
typedef struct { uint32_t row, column; } TSPoint;
typedef struct { uint32_t context[4]; const void *id; const TSTree *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
typedef struct {
  void *payload;
  const char *(*read)(void *payload, uint32_t offset, TSPoint position, uint32_t *size);
  int encoding;
  void *decode;
} TSInput;
typedef struct { void *payload; uint32_t current_byte_offset; bool has_error; } TSParseState;
typedef struct { void *payload; bool (*progress_callback)(TSParseState *state); } TSParseOptions;

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
TSParser *ts_parser_new(void);
void ts_parser_delete(TSParser *);
bool ts_parser_set_language(TSParser *, const void *language);
TSTree *ts_parser_parse_with_options(TSParser *, const TSTree *old, TSInput, TSParseOptions);
void ts_tree_delete(TSTree *);
TSNode ts_tree_root_node(const TSTree *);
uint32_t ts_node_descendant_count(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_has_error(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

void opdev_use_system_allocator(void) { ts_set_allocator(NULL, NULL, NULL, NULL); }

typedef struct {
  const char *text;
  uint32_t length;
  // Counts down once for each hundred steps of the parser. Unlike a clock, it stops the same texts everywhere.
  int64_t budget;
} source;

static const char *read_source(void *payload, uint32_t offset, TSPoint position, uint32_t *size) {
  const source *s = payload;
  *size = offset < s->length ? s->length - offset : 0;
  return *size ? s->text + offset : "";
}

static bool over_budget(TSParseState *state) { return --((source *)state->payload)->budget < 0; }

static opdev_tree flatten(TSNode root, uint32_t max_depth) {
  opdev_tree flat = {malloc(sizeof(opdev_node) * ts_node_descendant_count(root)), 0, OPDEV_PARSED};
  uint32_t *parents = malloc(sizeof(uint32_t) * (max_depth + 1));
  if (!flat.nodes || !parents) flat.status = OPDEV_NO_MEMORY;
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  for (uint32_t depth = 0; flat.status == OPDEV_PARSED;) {
    TSNode node = ts_tree_cursor_current_node(&cursor);
    if (depth > 0) flat.nodes[parents[depth - 1]].children++;
    parents[depth] = flat.count;
    flat.nodes[flat.count++] = (opdev_node){
        .start = ts_node_start_byte(node),
        .end = ts_node_end_byte(node),
        .kind = ts_node_symbol(node),
        .field = ts_tree_cursor_current_field_id(&cursor),
        .broken = ts_node_has_error(node),
    };
    if (ts_tree_cursor_goto_first_child(&cursor)) {
      if (++depth > max_depth) flat.status = OPDEV_TOO_DEEP;
      continue;
    }
    while (depth > 0 && !ts_tree_cursor_goto_next_sibling(&cursor)) {
      ts_tree_cursor_goto_parent(&cursor);
      depth--;
    }
    if (depth == 0) break;
  }
  ts_tree_cursor_delete(&cursor);
  free(parents);
  return flat;
}

opdev_tree opdev_parse(const void *language, const char *text, uint32_t length, uint32_t max_depth) {
  // Real code takes under one step a byte; this allows twenty.
  source s = {text, length, 1000 + length / 5};
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  TSTree *tree = ts_parser_parse_with_options(parser, NULL, (TSInput){&s, read_source, 0, NULL}, (TSParseOptions){&s, over_budget});
  ts_parser_delete(parser);
  if (!tree) return (opdev_tree){NULL, 0, OPDEV_TOO_TANGLED};
  opdev_tree flat = flatten(ts_tree_root_node(tree), max_depth);
  ts_tree_delete(tree);
  return flat;
}
