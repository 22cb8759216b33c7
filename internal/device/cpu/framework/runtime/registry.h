// What a host library has registered while it was loaded.
#pragma once

#include "opdev/framework.h"

namespace opdev::framework {

struct RegisteredStruct {
  const TilingStruct* described;
  size_t bytes;
};

struct Registry {
  std::map<std::string, ops::OpDef::Declared> definitions;
  // Configurations that are registered apart from their definition, by type and chip.
  std::map<std::string, std::map<std::string, ops::OpAICoreConfig>> configs;
  std::map<std::string, Implementation> implementations;
  std::map<std::string, RegisteredStruct> structs;

  // structs_of returns a type's structs by their tiling keys in decimal, and under "" the one for all other keys.
  std::map<std::string, RegisteredStruct> structs_of(const std::string& type) const;
};

Registry& registry();

}  // namespace opdev::framework
