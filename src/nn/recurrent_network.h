#pragma once

#include "nn/network.h"

namespace webkind {

/// As load_network, for the types with a GRU or an LSTM.
std::unique_ptr<const Network> load_recurrent_network(NetworkType type, const Tensors& tensors,
                                                      std::size_t table_rows, std::size_t classes);

}  // namespace webkind
