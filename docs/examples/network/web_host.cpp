// The only code that calls Boost.Beast.
#include "web_host.hpp"

#include <deque>
#include <fstream>
#include <iterator>
#include <map>
#include <string>
#include <utility>

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>

namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::ip::tcp;
using Request = http::request<http::empty_body>;

class Socket final : public WebLink, public std::enable_shared_from_this<Socket> {
 public:
  explicit Socket(tcp::socket socket) : stream_(std::move(socket)) {
    stream_.set_option(beast::websocket::stream_base::timeout::suggested(beast::role_type::server));
    stream_.binary(true);
    stream_.read_message_max(1200);
  }

  void accept(const Request& request, std::vector<std::shared_ptr<WebLink>>& accepted) {
    stream_.async_accept(request, [self = shared_from_this(), &accepted](beast::error_code failure) {
      if (failure) return;
      accepted.push_back(self);
      self->read_next();
    });
  }

  void send(std::span<const std::byte> packet) override {
    // A reliable link cannot skip a packet, so a client that does not keep up is dropped.
    constexpr std::size_t most_waiting = 1000;
    if (waiting_.size() == most_waiting) {
      stream_.next_layer().close();
      return;
    }
    waiting_.emplace_back(packet.begin(), packet.end());
    if (waiting_.size() == 1) write_next();
  }

  std::vector<Packet> take_received() override { return std::exchange(received_, {}); }

  void close() override {
    is_closing_ = true;
    if (waiting_.empty()) write_next();
  }

  [[nodiscard]] bool is_open() const override { return is_open_; }

 private:
  void read_next() {
    stream_.async_read(buffer_, [self = shared_from_this()](beast::error_code failure, std::size_t size) {
      self->is_open_ = !failure;
      if (failure) return;
      asio::buffer_copy(asio::buffer(self->received_.emplace_back(size)), self->buffer_.data());
      self->buffer_.clear();
      self->read_next();
    });
  }

  void write_next() {
    if (waiting_.empty()) {
      if (is_closing_)
        stream_.async_close(beast::websocket::close_code::normal, [self = shared_from_this()](beast::error_code) {});
      return;
    }
    stream_.async_write(asio::buffer(waiting_.front()),
                        [self = shared_from_this()](beast::error_code failure, std::size_t) {
                          if (failure) return;
                          self->waiting_.pop_front();
                          self->write_next();
                        });
  }

  beast::websocket::stream<tcp::socket> stream_;
  beast::flat_buffer buffer_;
  std::deque<Packet> waiting_;
  std::vector<Packet> received_;
  bool is_closing_ = false;
  bool is_open_ = true;
};

/// One request, and its answer.
struct Exchange {
  tcp::socket socket;
  beast::flat_buffer buffer{};
  Request request{};
  http::response<http::string_body> response{};
};

const char* type_of(const std::string& path) {
  if (path.ends_with(".js")) return "text/javascript";
  return path.ends_with(".wasm") ? "application/wasm" : "text/html; charset=utf-8";
}

}  // namespace

struct WebHost::State {
  void accept_next() {
    acceptor.async_accept([this](beast::error_code failure, tcp::socket socket) {
      accept_next();
      if (failure) return;
      socket.set_option(tcp::no_delay(true));
      const auto exchange = std::make_shared<Exchange>(Exchange{std::move(socket)});
      http::async_read(exchange->socket, exchange->buffer, exchange->request,
                       [this, exchange](beast::error_code bad, std::size_t) {
                         if (!bad) answer(exchange);
                       });
    });
  }

  void answer(const std::shared_ptr<Exchange>& exchange) {
    const Request& request = exchange->request;
    // A browser lets any site open a WebSocket, and says which it is.
    const std::string origin(request[http::field::origin]);
    const std::string port = std::to_string(acceptor.local_endpoint().port());
    if (beast::websocket::is_upgrade(request) &&
        (origin.empty() || origin == "http://127.0.0.1:" + port || origin == "http://localhost:" + port)) {
      std::make_shared<Socket>(std::move(exchange->socket))->accept(request, new_links);
      return;
    }
    const auto file = files.find(request.target() == "/" ? "/index.html" : std::string(request.target()));
    exchange->response = {file != files.end() ? http::status::ok : http::status::not_found, request.version()};
    if (file != files.end()) {
      exchange->response.set(http::field::content_type, type_of(file->first));
      exchange->response.body() = file->second;
    }
    exchange->response.keep_alive(false);
    exchange->response.prepare_payload();
    http::async_write(exchange->socket, exchange->response, [exchange](beast::error_code, std::size_t) {});
  }

  asio::io_context context;
  tcp::acceptor acceptor{context, {asio::ip::address_v4::loopback(), 0}};
  std::map<std::string, std::string> files;  // They are read ahead, so no request can name another one.
  std::vector<std::shared_ptr<WebLink>> new_links;
};

WebHost::WebHost(const std::filesystem::path& folder) : state_(std::make_shared<State>()) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file()) continue;
    std::ifstream file(entry.path(), std::ios::binary);
    state_->files['/' + entry.path().lexically_relative(folder).generic_string()].assign(
        std::istreambuf_iterator<char>(file), {});
  }
  state_->accept_next();
}

std::uint16_t WebHost::port() const { return state_->acceptor.local_endpoint().port(); }

void WebHost::run_until(std::chrono::steady_clock::time_point end) {
  state_->context.poll();
  state_->context.run_until(end);
}

std::vector<std::shared_ptr<WebLink>> WebHost::take_new_links() { return std::exchange(state_->new_links, {}); }
