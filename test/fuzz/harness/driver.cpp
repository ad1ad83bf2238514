// libFuzzer's entry points: makes a target's seeds, and hands each input to one of its subjects.
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>

#include "target.hpp"

namespace fuzz {
namespace {

using bitflect::errc;

/// An input starts with a byte each for the subject, the earlier message and the limits.
constexpr std::size_t header_size = 3;
constexpr std::size_t seeds_a_subject = 16;
constexpr std::size_t largest_seed = 224;

/// The default of 64 MiB would let one input take as long as thousands of others.
constexpr bitflect::limits roomy{.max_decoded_bytes = 16 << 10};

bool thorough = true;

bitflect::limits limits_from(std::size_t choice) {
  if (choice < 192) return roomy;
  return {.max_decoded_bytes = std::size_t{32} << choice % 8, .max_depth = choice / 8 % 8};
}

/// Small numbers are the likeliest to be valid counts, and to meet as keys.
void append_noise(bytes& data, std::size_t count, std::minstd_rand& random) {
  while (count-- != 0) data.push_back(static_cast<std::byte>(random() % 2 == 0 ? random() : random() % 4));
}

/// Cuts off what is left over, or puts a small number at or shortly before the place of the error.
void mend(bytes& data, const bitflect::error& fault, std::minstd_rand& random) {
  if (fault.code == errc::trailing_data) {
    data.resize(fault.bit_offset / 8);
    return;
  }
  if (fault.code == errc::truncated && data.size() < fault.bit_offset / 8 + 32 && data.size() < largest_seed) {
    append_noise(data, 32, random);
    return;
  }
  const std::size_t back = random() % 4 == 0 ? random() % 40 : 0;
  const std::size_t first = fault.bit_offset < back ? 0 : fault.bit_offset - back;
  const std::size_t end = first + (std::size_t{2} << random() % 5);
  std::size_t number = random() % (std::size_t{1} << random() % 4);
  for (std::size_t bit = first; bit < end && bit / 8 < data.size(); ++bit, number /= 2) {
    data[bit / 8] &= ~(std::byte{1} << bit % 8);
    data[bit / 8] |= static_cast<std::byte>(number % 2) << bit % 8;
  }
}

/// Most mutations of a message are refused early. Mending them lets the checks on accepted ones run far more often.
bool check_and_mend(const subject& reader, trial& input, int attempts, std::minstd_rand& random) {
  while (attempts-- != 0) {
    input.data.shrink_to_fit();
    const bitflect::error fault = reader.check(input);
    if (fault.code == errc::none) return true;
    mend(input.data, fault, random);
  }
  return false;
}

/// Each subject, with its seeds added to its examples.
const std::vector<subject>& seeded_subjects() {
  static const std::vector<subject> all = [] {
    std::vector<subject> readers = subjects();
    std::minstd_rand random;
    for (subject& reader : readers) {
      for (std::size_t i = 0; i < seeds_a_subject; ++i) {
        trial input{{}, {}, roomy};
        if (check_and_mend(reader, input, 300, random)) reader.examples.push_back(input.data);
      }
      require(!reader.examples.empty(), "the subject has a seed; give it examples");
    }
    return readers;
  }();
  return all;
}

void write_seeds(const std::filesystem::path& folder) {
  const std::vector<subject>& readers = seeded_subjects();
  for (std::size_t i = 0; i < readers.size(); ++i) {
    for (std::size_t j = 0; j < readers[i].examples.size(); ++j) {
      std::ofstream file(folder / ("seed-" + std::to_string(i) + '-' + std::to_string(j)), std::ios::binary);
      file << static_cast<char>(i) << static_cast<char>(j) << '\0';
      for (const std::byte byte : readers[i].examples[j]) file << static_cast<char>(byte);
      require(file.flush().good(), "the seed was written");
    }
  }
}

}  // namespace

bool is_thorough() { return thorough; }

}  // namespace fuzz

/// `--seeds=FOLDER` writes the seeds there. libFuzzer ignores options that start with two dashes.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  fuzz::seeded_subjects();  // Now, or the first input would be charged with the time.
  constexpr std::string_view option = "--seeds=";
  for (int i = 1; i < *count; ++i)
    if (const std::string_view argument = (*arguments)[i]; argument.starts_with(option))
      fuzz::write_seeds(argument.substr(option.size()));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < fuzz::header_size) return -1;
  const fuzz::subject& reader = fuzz::seeded_subjects()[data[0] % fuzz::seeded_subjects().size()];
  const auto* const first = reinterpret_cast<const std::byte*>(data);
  fuzz::trial input{{first + fuzz::header_size, first + size},
                    reader.examples[data[1] % reader.examples.size()],
                    fuzz::limits_from(data[2])};
  const std::size_t hash = std::hash<std::string_view>()({reinterpret_cast<const char*>(data), size});
  fuzz::thorough = hash % 8 == 0;
  std::minstd_rand random(static_cast<unsigned>(size));
  fuzz::check_and_mend(reader, input, 2, random);
  return 0;
}
