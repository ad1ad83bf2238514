// libstdc++ needs __GNUC__, which clang-cl does not define. This is included ahead of each file.
#pragma once

#include <bits/stdc++.h>

#undef __GNUC__
