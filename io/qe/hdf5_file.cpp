#include "qe/hdf5_file.hpp"

#include <hdf5.h>

#include <cstdlib>
#include <mutex>

#include "common/file_error.hpp"
#include "common/text.hpp"
#include "qe/input_file.hpp"

namespace io::qe {
namespace {

// Deflate reaches about this on a file of zeros; wavefunctions shrink by a few per cent.
constexpr double most_compression = 1000;

constexpr std::size_t longest_flag = 64;

// Bands are read one at a time, and each would inflate its chunks again if they were not kept. h5repack makes
// chunks of up to 32 MiB. The slots are a hash table, for which HDF5 advises a prime.
constexpr std::size_t chunk_cache_bytes = std::size_t{64} << 20;
constexpr std::size_t chunk_cache_slots = 10007;

// Many cluster file systems refuse locks, and reading needs none. HDF5 1.12.0 has no function for this, and
// the environment is safe to change only before there are threads.
[[maybe_unused]] const int without_locks = setenv("HDF5_USE_FILE_LOCKING", "FALSE", 0);

std::mutex library_mutex;

// The description of the deepest error, which is the most specific.
std::string library_error() {
  std::string description = "no reason given";
  const auto keep_first = [](unsigned depth, const H5E_error2_t* error, void* kept) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(kept) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &description);
  return description;
}

// By name rather than by class: HDF5 would convert a damaged description of a type, or float32, silently.
bool is_real(hid_t type) { return H5Tequal(type, H5T_IEEE_F64LE) > 0 || H5Tequal(type, H5T_IEEE_F64BE) > 0; }

bool is_integer(hid_t type) {
  return H5Tequal(type, H5T_STD_I32LE) > 0 || H5Tequal(type, H5T_STD_I32BE) > 0 ||
         H5Tequal(type, H5T_STD_I64LE) > 0 || H5Tequal(type, H5T_STD_I64BE) > 0;
}

std::string shape_text(const std::vector<hsize_t>& shape) {
  std::string joined;
  for (const hsize_t extent : shape) joined += text("{}{}", joined.empty() ? "" : ", ", extent);
  return "(" + joined + ")";
}

}  // namespace

// One turn in the library, about one subject. It closes the identifiers that it was given.
class Hdf5File::Call {
 public:
  Call(const Hdf5File& file, std::string subject) : file_(file), subject_(std::move(subject)) {
    // Once it has met a damaged file, the library can fail noisily while it shuts down.
    H5dont_atexit();
    // Each thread has its own setting.
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() {
    for (auto id = owned_.rbegin(); id != owned_.rend(); ++id) H5Idec_ref(*id);
  }

  [[noreturn]] void refuse(const std::string& cause) const { throw FileError(file_.path_, subject_ + cause); }

  template <class Result>
  Result check(Result result) const {
    if (result < 0) refuse(" cannot be read: " + library_error());
    return result;
  }

  hid_t own(hid_t id) { return owned_.emplace_back(check(id)); }

  hid_t attribute(const char* object, const char* name) {
    if (check(H5Aexists_by_name(file_.id_, object, name, H5P_DEFAULT)) == 0) refuse(" is missing");
    return own(H5Aopen_by_name(file_.id_, object, name, H5P_DEFAULT, H5P_DEFAULT));
  }

  std::int64_t element_count(hid_t attribute) {
    return check(H5Sget_simple_extent_npoints(own(H5Aget_space(attribute))));
  }

  std::vector<hsize_t> shape(hid_t space) const {
    std::vector<hsize_t> extents(check(H5Sget_simple_extent_ndims(space)));
    check(H5Sget_simple_extent_dims(space, extents.data(), nullptr));
    return extents;
  }

 private:
  const std::lock_guard<std::mutex> turn_{library_mutex};
  const Hdf5File& file_;
  std::string subject_;
  std::vector<hid_t> owned_;
};

Hdf5File::Hdf5File(std::filesystem::path path) : path_(std::move(path)), size_(readable_size(path_)) {
  Call call(*this, "the file");
  const hid_t access = call.own(H5Pcreate(H5P_FILE_ACCESS));
  call.check(H5Pset_cache(access, 0, chunk_cache_slots, chunk_cache_bytes, 0));
  id_ = H5Fopen(path_.c_str(), H5F_ACC_RDONLY, access);
  if (id_ < 0) call.refuse(" is truncated or is not HDF5: " + library_error());
}

Hdf5File::~Hdf5File() {
  const Call call(*this, "");
  for (const auto& [name, dataset] : datasets_) H5Dclose(dataset);
  H5Fclose(id_);
}

std::vector<double> Hdf5File::numbers(const char* object, const char* name, std::int64_t count) const {
  Call call(*this, text("the attribute {}", name));
  const hid_t attribute = call.attribute(object, name);
  hid_t stored = call.own(H5Aget_type(attribute));
  hid_t wanted = H5T_NATIVE_DOUBLE;
  auto found = static_cast<double>(call.element_count(attribute));
  // QE writes a vector as one element of an array type.
  if (H5Tget_class(stored) == H5T_ARRAY && H5Tget_array_ndims(stored) == 1) {
    hsize_t length = 0;
    call.check(H5Tget_array_dims2(stored, &length));
    found *= static_cast<double>(length);
    stored = call.own(H5Tget_super(stored));
    wanted = call.own(H5Tarray_create2(wanted, 1, &length));
  }
  if (!is_integer(stored) && !is_real(stored)) call.refuse(" holds neither integers nor 64-bit reals");
  if (found != static_cast<double>(count)) call.refuse(text(" holds {} numbers instead of {}", found, count));
  std::vector<double> values(count);
  call.check(H5Aread(attribute, wanted, values.data()));
  return values;
}

bool Hdf5File::flag(const char* name) const {
  Call call(*this, text("the attribute {}", name));
  const hid_t attribute = call.attribute(".", name);
  const hid_t type = call.own(H5Aget_type(attribute));
  if (H5Tget_class(type) != H5T_STRING || call.element_count(attribute) != 1 ||
      H5Tget_size(type) > longest_flag) {
    call.refuse(" is not one short string");
  }
  std::string word(longest_flag, '\0');
  // QE's strings have a fixed length, but h5py's do not, and HDF5 does not convert between the two.
  if (call.check(H5Tis_variable_str(type)) > 0) {
    char* held = nullptr;
    call.check(H5Aread(attribute, type, static_cast<void*>(&held)));
    if (held != nullptr) word = held;
    H5free_memory(held);
  } else {
    call.check(H5Aread(attribute, type, word.data()));
  }
  word = word.substr(0, word.find_first_of(std::string{' ', '\0'}));
  if (word != ".TRUE." && word != ".FALSE.") {
    call.refuse(text(" is {:?}, not .TRUE. or .FALSE.", word.substr(0, longest_flag)));
  }
  return word == ".TRUE.";
}

void Hdf5File::require_dataset(const char* name, Type type, const std::vector<std::int64_t>& shape) {
  Call call(*this, text("the dataset {}", name));
  if (call.check(H5Lexists(id_, name, H5P_DEFAULT)) == 0) call.refuse(" is missing");
  const hid_t dataset = datasets_[name] = call.check(H5Dopen2(id_, name, H5P_DEFAULT));
  const hid_t stored = call.own(H5Dget_type(dataset));
  if (type == Type::real && !is_real(stored)) call.refuse(" does not hold 64-bit reals");
  if (type == Type::integer && !is_integer(stored)) call.refuse(" does not hold 32-bit or 64-bit integers");

  const hid_t space = call.own(H5Dget_space(dataset));
  const std::vector<hsize_t> extents = call.shape(space);
  const std::vector<hsize_t> expected(shape.begin(), shape.end());
  if (extents != expected) {
    call.refuse(text(" has the shape {} instead of {}", shape_text(extents), shape_text(expected)));
  }

  // A contiguous dataset is one chunk. HDF5 holds a whole chunk in memory, even one larger than the dataset.
  const hid_t creation = call.own(H5Dget_create_plist(dataset));
  const H5D_layout_t layout = call.check(H5Pget_layout(creation));
  if (layout == H5D_VIRTUAL || call.check(H5Pget_external_count(creation)) > 0) {
    call.refuse(" keeps its values in other files");
  }
  std::vector<hsize_t> chunk = extents;
  if (layout == H5D_CHUNKED) call.check(H5Pget_chunk(creation, static_cast<int>(chunk.size()), chunk.data()));
  hsize_t chunks = 1;
  auto bytes = static_cast<double>(H5Tget_size(stored));
  for (std::size_t axis = 0; axis < extents.size(); ++axis) {
    if (chunk[axis] == 0) call.refuse(" has empty chunks");
    const hsize_t along = (extents[axis] + chunk[axis] - 1) / chunk[axis];
    chunks *= along;
    bytes *= static_cast<double>(along * chunk[axis]);
  }
  // One by one, because H5Pall_filters_avail does not look for plug-ins.
  const int filters = call.check(H5Pget_nfilters(creation));
  for (int i = 0; i < filters; ++i) {
    const H5Z_filter_t filter =
        call.check(H5Pget_filter2(creation, i, nullptr, nullptr, nullptr, 0, nullptr, nullptr));
    if (H5Zfilter_avail(filter) <= 0) {
      call.refuse(text(" is compressed with filter {}, which this HDF5 lacks; see HDF5_PLUGIN_PATH", filter));
    }
  }
  if (bytes > static_cast<double>(size_) * (filters > 0 ? most_compression : 1)) {
    call.refuse(text(" needs {} bytes, but the file has {}", bytes, size_));
  }

  // What was never written would be read as zeros. HDF5 knows of that only chunk by chunk.
  hsize_t written = static_cast<double>(H5Dget_storage_size(dataset)) >= bytes ? 1 : 0;
  if (layout == H5D_CHUNKED) call.check(H5Dget_num_chunks(dataset, space, &written));
  if (written < chunks) call.refuse(" was not written to its end");
}

void Hdf5File::read(const char* name, Type type, std::int64_t first, std::int64_t count, void* values) const {
  Call call(*this, text("the dataset {}", name));
  const hid_t dataset = datasets_.at(name);
  const hid_t in_file = call.own(H5Dget_space(dataset));
  std::vector<hsize_t> extents = call.shape(in_file);
  const hsize_t start[H5S_MAX_RANK] = {static_cast<hsize_t>(first)};
  extents.at(0) = count;
  call.check(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, nullptr, extents.data(), nullptr));
  const hid_t in_memory =
      call.own(H5Screate_simple(static_cast<int>(extents.size()), extents.data(), nullptr));
  call.check(H5Dread(dataset, type == Type::real ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT32, in_memory, in_file,
                     H5P_DEFAULT, values));
}

}  // namespace io::qe
