#include "output/atomic_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <random>
#include <utility>

#include "io.hpp"

namespace app {
namespace {

std::string link_to(int descriptor) { return text("/proc/self/fd/{}", descriptor); }

// A file with no name yet, of which not even SIGKILL leaves a trace; mpirun sends that on the heels of
// SIGTERM. Null where there are no such files, as on NFS.
std::FILE* open_unnamed(const std::filesystem::path& folder) {
  const int descriptor = open((folder / ".").c_str(), O_TMPFILE | O_WRONLY, DEFFILEMODE);
  if (descriptor < 0) return nullptr;
  std::FILE* const stream =
      access(link_to(descriptor).c_str(), F_OK) == 0 ? fdopen(descriptor, "wb") : nullptr;
  if (stream == nullptr) close(descriptor);
  return stream;
}

// A symbolic link is followed, not replaced, even if its file does not exist yet.
std::filesystem::path behind_links(std::filesystem::path path) {
  std::error_code error;
  if (std::filesystem::status(path, error).type() == std::filesystem::file_type::none) {
    throw FileError(path, "cannot be written: " + error.message());  // a loop of links, among others
  }
  while (std::filesystem::is_symlink(path)) path = path.parent_path() / std::filesystem::read_symlink(path);
  return path;
}

}  // namespace

AtomicFile::AtomicFile(const std::filesystem::path& target)
    : target_(behind_links(target)),
      temporary_(target_.parent_path() / text(".psikern-{:08x}.tmp", std::random_device()())),
      removal_(temporary_.c_str()) {
  if (std::filesystem::exists(target_)) {
    if (!std::filesystem::is_regular_file(target_)) throw FileError(target_, "is not a regular file");
    if (access(target_.c_str(), W_OK) != 0) fail();
  }
  stream_ = open_unnamed(target_.parent_path());
  unnamed_ = stream_ != nullptr;
  if (!unnamed_) stream_ = std::fopen(temporary_.c_str(), "wbx");
  if (stream_ == nullptr) fail();
  // A private file stays private. Some file systems have no permissions to set.
  struct stat old = {};
  if (stat(target_.c_str(), &old) == 0) (void)fchmod(fileno(stream_), old.st_mode & ACCESSPERMS);
}

AtomicFile::~AtomicFile() {
  if (stream_ != nullptr) (void)std::fclose(stream_);
  (void)std::remove(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) fail();
}

void AtomicFile::commit() {
  const int descriptor = fileno(stream_);
  if (std::fflush(stream_) != 0 || fsync(descriptor) != 0) fail();
  // A link cannot replace a file, as a rename does.
  if (unnamed_ &&
      linkat(AT_FDCWD, link_to(descriptor).c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0)
    fail();
  if (std::fclose(std::exchange(stream_, nullptr)) != 0 ||
      std::rename(temporary_.c_str(), target_.c_str()) != 0) {
    fail();
  }
}

void AtomicFile::fail() const {
  throw FileError(target_, text("cannot be written: {}", std::strerror(errno)));
}

}  // namespace app
