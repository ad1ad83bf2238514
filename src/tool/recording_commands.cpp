// The commands that read recordings: profile and train.
#include <iostream>
#include <optional>

#include <bitflect/snapshot/trainer.hpp>

#include "bad_input.hpp"
#include "bad_packets.hpp"
#include "commands.hpp"
#include "deltas/delta_profiler.hpp"
#include "deltas/model_schema.hpp"
#include "deltas/recording_trainer.hpp"
#include "inspect/report_text.hpp"
#include "profiling.hpp"
#include "progress.hpp"
#include "recording_reader.hpp"
#include "snapshots/sender_profiler.hpp"
#include "tool/html/html.hpp"

namespace bitflect::tool {
namespace {

constexpr const char* snapshot_needs =
    "Snapshots can be read only from a client's first packet on, and with the sender's --model if it has one";

/// Whether the whole messages of a recording are the ticks of a world, which a `snapshot_sender` would send.
bool is_recorded_world(const request& asked, const detail::schema& source) {
  if (!asked.sent_as.empty()) return asked.sent_as == "snapshots";
  return !asked.link.empty() || looks_like_world(source);
}

/// What `profile` does besides counting whole messages.
struct profile_plan {
  bool has_deltas = false;
  bool runs_sender = false;
  bool may_be_snapshots = false;  ///< The file's packets are also tried as those of a sender.
};

profile_plan plan_profile(const request& asked, const detail::schema& source, bool is_recording) {
  if (!asked.link.empty() && (!is_recording || asked.sent_as == "messages"))
    throw bad_input("--link", "it is only for a recorded world that is profiled as snapshots");
  profile_plan plan;
  plan.has_deltas = asked.wants_deltas || asked.back || !asked.model.empty();
  plan.runs_sender = is_recording && is_recorded_world(asked, source);
  const bool is_left_open = asked.sent_as.empty() && why_no_world(source).empty();
  plan.may_be_snapshots = plan.runs_sender || asked.sent_as == "snapshots" || is_left_open;
  return plan;
}

/// Null if the plan needs none.
std::shared_ptr<const detail::record_layout> layout_for(const profile_plan& plan,
                                                        const std::shared_ptr<const detail::schema>& source) {
  if (plan.may_be_snapshots) return snapshot_layout(source);
  return plan.has_deltas ? delta_layout(source) : nullptr;
}

simulated_link link_of(const request& asked) {
  simulated_link link{.back = asked.back.value_or(1)};
  if (asked.link == "send_once") link.kind = detail::link_kind::send_once;
  if (asked.link == "reliable") link.kind = detail::link_kind::reliable;
  return link;
}

void expect_good_packets(const request& asked, const input_file& file, const profiled_packets& found,
                         std::uint64_t unreadable, bool may_be_snapshots) {
  const bandwidth_profile& profile = found.profile;
  std::string cause = profile.first_error;
  if (profile.bad_packets != 0 && may_be_snapshots) detail::append_item(cause, snapshot_needs, ". ");
  if (!cause.empty()) cause += '.';
  detail::append_item(cause, found.left_out, " ");
  if (profile.packets == 0 && profile.bad_packets != 0) throw bad_input(file.name, "it has no good packet; " + cause);
  if (profile.packets == 0) throw bad_input(file.name, "it has no packets" + (cause.empty() ? "" : ". " + cause));
  expect_most_good(asked, file.name, profile.packets, profile.bad_packets + unreadable,
                   (profile.bad_packets != 0 ? "The first is " : "") + cause);
}

void write_report(const request& asked, const detail::schema& source, const profiled_packets& found,
                  const delta_profile& deltas) {
  if (!asked.html.empty()) write_output(asked.html, html_report(found, detail::layout_of(source), deltas));
  if (asked.html == asked.output) return;
  std::string text = found.profile.text(style_for(asked));
  for (const std::string& sentence : {found.basis, found.over_time.text(), found.left_out})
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

std::shared_ptr<const detail::coding_model> given_model(const request& asked,
                                                        const std::shared_ptr<const detail::record_layout>& layout) {
  if (asked.model.empty()) return nullptr;
  input_file file(asked.model);
  const std::string content = file.read_all();
  return in_file(file.name, [&] { return read_model(layout, std::as_bytes(std::span(content))); });
}

int report_profile(const request& asked, const input_file& file, packet_source& packets,
                   const std::shared_ptr<const detail::schema>& source, bool is_recording) {
  const profile_plan plan = plan_profile(asked, *source, is_recording);
  const auto layout = in_file(file.name, [&] { return layout_for(plan, source); });
  const auto model = given_model(asked, layout);

  std::optional<delta_profiler> deltas;
  if (plan.has_deltas) deltas.emplace(layout, model, asked.back.value_or(1));
  std::optional<sender_profiler> sender;
  if (plan.runs_sender) sender.emplace(layout, model, link_of(asked));
  std::shared_ptr<const detail::coding_model> snapshot_model;
  if (plan.may_be_snapshots) snapshot_model = model != nullptr ? model : detail::untrained_model(layout);

  profiled_packets found = in_file(file.name, [&] {
    progress_bar progress(file.name + ": read", mebibyte);
    return profile_packets(packets, source, snapshot_model, [&](bool is_good) {
      if (is_good && deltas) deltas->add(packets.packet());
      if (is_good && sender) sender->add(packets.packet(), packets.time());
      progress.show(packets.bytes_read(), file.size);
    });
  });
  expect_good_packets(asked, file, found, packets.unreadable(), plan.may_be_snapshots);

  // The file's own snapshots leave nothing to work out from whole messages.
  if (found.are_snapshots) {
    write_report(asked, *source, found, {});
    return 0;
  }
  if (asked.sent_as == "snapshots" && !sender)
    throw bad_input(file.name, std::string("it has no snapshot of this schema and model. ") + snapshot_needs);
  const delta_profile delta_rows = deltas ? deltas->report() : delta_profile{};
  if (deltas && delta_rows.pairs == 0)
    throw bad_input(file.name,
                    "it has only " + detail::counted(found.profile.packets, "good packet") + ", too few for a delta");
  if (sender) found = sender->report(found);
  write_report(asked, *source, found, delta_rows);
  return 0;
}

int run_profile(const request& asked) {
  input_file file(asked.input);
  recording_reader recording = open_recording(asked, file);
  if (!asked.schema.empty() || asked.skip != 0)
    throw bad_input(file.name, "a recording has its own schema and no headers; --schema and --skip are for captures");
  return report_profile(asked, file, recording, recording.schema(), true);
}

int run_train(const request& asked) {
  if (asked.output == "-" && is_terminal(stdout))
    throw bad_input("standard output", "a model is not written to a terminal; give -o FILE");
  std::optional<recording_trainer> trainer;
  for (const std::string& path : asked.recordings) {
    input_file file(path);
    recording_reader recording = open_recording(asked, file);
    const std::uint64_t good_before = trainer ? trainer->good_packets : 0;
    const std::uint64_t bad_before = trainer ? trainer->bad_packets : 0;
    in_file(file.name, [&] {
      const std::shared_ptr<const detail::schema>& source = recording.schema();
      if (!trainer)
        trainer.emplace(source, is_recorded_world(asked, *source), asked.back.value_or(detail::usual_longest_trip));
      trainer->start(*source);
      for (progress_bar progress(file.name + ": read", mebibyte); recording.next();
           progress.show(recording.bytes_read(), file.size))
        trainer->add(recording.packet());
      trainer->bad_packets += recording.unreadable();
    });
    if (trainer)
      expect_most_good(asked, file.name, trainer->good_packets - good_before, trainer->bad_packets - bad_before,
                       "`profile` names the cause.");
  }
  if (!trainer || trainer->pairs == 0)
    throw bad_input(asked.recordings.at(0), "training needs a recording with two good packets or more");
  const std::vector<std::byte> model = [&] {
    training_bar progress;
    return detail::save_model(*detail::train_model(trainer->examples(), &progress));
  }();
  write_output(asked.output, {reinterpret_cast<const char*>(model.data()), model.size()});
  const std::string examples = trainer->is_world()
                                   ? "what a sender would send in " + detail::counted(trainer->good_packets, "tick")
                                   : detail::counted(trainer->pairs, "delta");
  std::cerr << "trained on " << examples << "; the model has " << detail::counted(model.size(), "byte")
            << (trainer->bad_packets != 0 ? "; left out: " + detail::counted(trainer->bad_packets, "bad packet") : "")
            << '\n';
  if (!trainer->is_world()) std::cerr << "for a model that a snapshot_sender will use, add --as snapshots\n";
  return 0;
}

}  // namespace bitflect::tool
