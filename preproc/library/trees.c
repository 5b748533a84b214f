// How the iterators of libstdc++'s std::map and std::set move. A tree's header stands for its end: its parent
// is the root, whose parent it is in turn, and its children are the first node and the last.

enum { red, black };
enum { left, right };

struct node {
  int colour;
  const struct node *parent, *left, *right;
};

static const struct node* child(const struct node* node, int side) {
  return side == left ? node->left : node->right;
}

// The root is black.
static int is_header(const struct node* node) { return node->colour == red && node->parent->parent == node; }

static const struct node* neighbour(const struct node* node, int side) {
  const struct node* next = child(node, side);
  if (next) {
    while (child(next, !side)) next = child(next, !side);
    return next;
  }
  for (next = node->parent; child(next, side) == node && !is_header(next); next = next->parent) node = next;
  return next;
}

static const struct node* previous(const struct node* node) {
  return is_header(node) ? node->right : neighbour(node, left);
}

// std::_Rb_tree_increment and std::_Rb_tree_decrement, without and with const
const struct node* _ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base(const struct node* node) {
  return neighbour(node, right);
}
const struct node* _ZSt18_Rb_tree_incrementPKSt18_Rb_tree_node_base(const struct node* node) {
  return neighbour(node, right);
}
const struct node* _ZSt18_Rb_tree_decrementPSt18_Rb_tree_node_base(const struct node* node) {
  return previous(node);
}
const struct node* _ZSt18_Rb_tree_decrementPKSt18_Rb_tree_node_base(const struct node* node) {
  return previous(node);
}
