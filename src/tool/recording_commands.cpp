// The commands that read recordings: profile and train.
#include <iostream>
#include <optional>

#include "bad_input.hpp"
#include "commands.hpp"
#include "deltas/snapshots.hpp"
#include "inspect/report_text.hpp"
#include "profiling.hpp"
#include "progress.hpp"
#include "tool/html/html.hpp"

namespace bitflect::tool {
namespace {

delta_profiler profiler_for(const request& asked, const input_file& file, const recording_reader& recording) {
  const auto layout = in_file(file.name, [&] { return snapshot_layout(recording.schema()); });
  if (asked.model.empty()) return {layout, nullptr, asked.back.value_or(1)};
  input_file model(asked.model);
  const std::string content = model.read_all();
  return {layout, in_file(model.name, [&] { return read_model(layout, std::as_bytes(std::span(content))); }),
          asked.back.value_or(1)};
}

recording_reader open_recording(const request& asked, input_file& file) {
  return in_file(file.name, [&] {
    recording_reader recording(file.stream(), asked.is_partial);
    refuse_opaque(*recording.schema());
    return recording;
  });
}

struct training_bar : detail::training_watcher {
  void show(std::size_t done, std::size_t all) override { bar.show(done, all); }

  progress_bar bar{"training", 1};
};

}  // namespace

int run_profile(const request& asked) {
  input_file file(asked.input);
  recording_reader recording = open_recording(asked, file);
  std::optional<delta_profiler> profiler;
  if (asked.wants_deltas || asked.back || !asked.model.empty()) profiler = profiler_for(asked, file, recording);
  const auto [profile, sample] = in_file(file.name, [&] {
    progress_bar progress(file.name + ": read", mebibyte);
    return profile_recording(recording, [&](bool is_good) {
      if (is_good && profiler) profiler->add(recording.packet());
      progress.show(recording.bytes_read(), file.size);
    });
  });
  if (profile.packets == 0)
    throw bad_input(file.name,
                    profile.bad_packets == 0 ? "it has no packets" : "it has no good packet; " + profile.first_error);
  const delta_profile deltas = profiler ? profiler->report() : delta_profile{};
  if (profiler && deltas.pairs == 0)
    throw bad_input(file.name,
                    "it has only " + detail::counted(profile.packets, "good packet") + ", too few for a delta");
  if (!asked.html.empty())
    write_output(asked.html, html_report(profile, detail::layout_of(*recording.schema()), sample, deltas));
  if (asked.html != asked.output)
    write_output(asked.output, profile.text(style_for(asked)) + (profiler ? deltas.text(style_for(asked)) : ""));
  return 0;
}

int run_train(const request& asked) {
  if (asked.output == "-" && is_terminal(stdout))
    throw bad_input("standard output", "a model is not written to a terminal; give -o FILE");
  std::optional<snapshot_trainer> trainer;
  for (const std::string& path : asked.recordings) {
    input_file file(path);
    recording_reader recording = open_recording(asked, file);
    in_file(file.name, [&] {
      if (!trainer) trainer.emplace(snapshot_layout(recording.schema()), asked.back.value_or(6));
      trainer->start(recording.schema());
      for (progress_bar progress(file.name + ": read", mebibyte); recording.next();
           progress.show(recording.bytes_read(), file.size))
        trainer->add(recording.packet());
    });
  }
  if (!trainer || trainer->pairs == 0)
    throw bad_input(asked.recordings.at(0), "training needs a recording with two good packets or more");
  const std::vector<std::byte> model = [&] {
    training_bar progress;
    return detail::save_model(*detail::train_model(trainer->examples(), &progress));
  }();
  write_output(asked.output, {reinterpret_cast<const char*>(model.data()), model.size()});
  std::cerr << "trained on " << detail::counted(trainer->pairs, "delta") << "; the model has "
            << detail::counted(model.size(), "byte")
            << (trainer->bad_packets != 0 ? "; left out: " + detail::counted(trainer->bad_packets, "bad packet") : "")
            << '\n';
  return 0;
}

}  // namespace bitflect::tool
