// The entry point of each program of unit tests, and its operator new.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include "support/counting_new.ipp"
