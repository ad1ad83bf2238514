// The commands that read recordings: profile and train.
#include <iostream>
#include <optional>

#include "bad_input.hpp"
#include "commands.hpp"
#include "deltas/snapshots.hpp"
#include "inspect/report_text.hpp"
#include "profiling.hpp"
#include "progress.hpp"
#include "recording_reader.hpp"
#include "tool/html/html.hpp"

namespace bitflect::tool {
namespace {

std::shared_ptr<const detail::coding_model> given_model(const request& asked,
                                                        const std::shared_ptr<const detail::record_layout>& layout) {
  if (asked.model.empty()) return nullptr;
  input_file file(asked.model);
  const std::string content = file.read_all();
  return in_file(file.name, [&] { return read_model(layout, std::as_bytes(std::span(content))); });
}

void write_report(const request& asked, const detail::schema& source, const profiled_packets& found,
                  const delta_profile& deltas) {
  if (!asked.html.empty()) write_output(asked.html, html_report(found, detail::layout_of(source), deltas));
  if (asked.html == asked.output) return;
  std::string text = found.profile.text(style_for(asked));
  for (const std::string& sentence : {found.over_time.text(), found.left_out})
    if (!sentence.empty()) text.insert(text.find("\n\n"), '\n' + sentence);
  write_output(asked.output, text + (deltas.pairs != 0 ? deltas.text(style_for(asked)) : ""));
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

int report_profile(const request& asked, const input_file& file, packet_source& packets,
                   const std::shared_ptr<const detail::schema>& source, bool may_be_snapshots) {
  const bool wants_deltas = asked.wants_deltas || asked.back || !asked.model.empty();
  const auto world = may_be_snapshots ? find_snapshot_layout(source) : nullptr;
  const auto layout =
      wants_deltas && world == nullptr ? in_file(file.name, [&] { return snapshot_layout(source); }) : world;
  auto model = given_model(asked, layout);
  std::optional<delta_profiler> profiler;
  if (wants_deltas) profiler.emplace(layout, model, asked.back.value_or(1));
  if (model == nullptr && layout != nullptr) model = detail::untrained_model(layout);
  const profiled_packets found = in_file(file.name, [&] {
    progress_bar progress(file.name + ": read", mebibyte);
    return profile_packets(packets, source, world != nullptr ? model : nullptr, [&](bool is_good) {
      if (is_good && profiler) profiler->add(packets.packet());
      progress.show(packets.bytes_read(), file.size);
    });
  });
  const bandwidth_profile& profile = found.profile;
  if (profile.packets == 0)
    throw bad_input(file.name,
                    (profile.bad_packets == 0 ? "it has no packets" : "it has no good packet; " + profile.first_error) +
                        (found.left_out.empty() ? "" : ". " + found.left_out));
  const delta_profile deltas = profiler && !found.are_snapshots ? profiler->report() : delta_profile{};
  if (profiler && !found.are_snapshots && deltas.pairs == 0)
    throw bad_input(file.name,
                    "it has only " + detail::counted(profile.packets, "good packet") + ", too few for a delta");
  write_report(asked, *source, found, deltas);
  return 0;
}

int run_profile(const request& asked) {
  input_file file(asked.input);
  recording_reader recording = open_recording(asked, file);
  if (!asked.schema.empty() || asked.skip != 0)
    throw bad_input(file.name, "a recording has its own schema and no headers; --schema and --skip are for captures");
  return report_profile(asked, file, recording, recording.schema(), false);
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
