#include "opdev/launch.h"
