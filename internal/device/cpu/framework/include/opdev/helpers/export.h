// Marks what the shared helpers export from their library.
#pragma once

#define OPBASE_API
