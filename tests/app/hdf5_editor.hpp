// Reads and rewrites parts of an HDF5 file, with none of the command's code.
#pragma once

#include <hdf5.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace test {

class Hdf5Editor {
 public:
  using Shape = std::vector<hsize_t>;

  explicit Hdf5Editor(const std::string& path, unsigned access = H5F_ACC_RDWR)
      : file_(own(H5Fopen(path.c_str(), access, H5P_DEFAULT))) {}
  Hdf5Editor(const Hdf5Editor&) = delete;
  Hdf5Editor& operator=(const Hdf5Editor&) = delete;
  ~Hdf5Editor() {
    for (auto id = owned_.rbegin(); id != owned_.rend(); ++id) H5Idec_ref(*id);
  }

  hid_t file() const { return file_; }

  // Closes an identifier with the file.
  hid_t own(hid_t id) { return owned_.emplace_back(check(id)); }

  bool has(const char* name) const { return check(H5Lexists(file_, name, H5P_DEFAULT)) > 0; }

  std::vector<double> read(const char* name) {
    const hid_t dataset = own(H5Dopen2(file_, name, H5P_DEFAULT));
    std::vector<double> values(H5Sget_simple_extent_npoints(own(H5Dget_space(dataset))));
    check(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
    return values;
  }

  void set_value(const char* name, std::size_t index, double value) {
    std::vector<double> values = read(name);
    values.at(index) = value;
    write(name, values);
  }

  // As many values as the dataset holds.
  void write(const char* name, const std::vector<double>& values) {
    const hid_t dataset = own(H5Dopen2(file_, name, H5P_DEFAULT));
    check(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  }

  // Makes a dataset anew, and writes as many of its old values as fill `rows` indices of the first axis.
  void remake(const char* name, hid_t type, Shape shape, hsize_t rows, hid_t creation = H5P_DEFAULT) {
    const std::vector<double> values = read(name);
    check(H5Ldelete(file_, name, H5P_DEFAULT));
    const hid_t in_file = space(shape);
    const hid_t dataset = own(H5Dcreate2(file_, name, type, in_file, H5P_DEFAULT, creation, H5P_DEFAULT));
    if (rows == 0) return;
    shape[0] = rows;
    check(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, Shape(shape.size()).data(), nullptr, shape.data(),
                              nullptr));
    check(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, space(shape), in_file, H5P_DEFAULT, values.data()));
  }

  // The `creation` of a dataset in deflated chunks.
  hid_t compressed(const Shape& chunk) {
    const hid_t creation = own(H5Pcreate(H5P_DATASET_CREATE));
    check(H5Pset_chunk(creation, static_cast<int>(chunk.size()), chunk.data()));
    check(H5Pset_deflate(creation, 1));
    return creation;
  }

  // Replaces an attribute of the root.
  void set_attribute(const char* name, hid_t type, const void* values, hsize_t count = 1) {
    check(H5Adelete(file_, name));
    check(
        H5Awrite(own(H5Acreate2(file_, name, type, space({count}), H5P_DEFAULT, H5P_DEFAULT)), type, values));
  }

  // As a string of variable length.
  void set_text(const char* name, const char* text) {
    const hid_t type = own(H5Tcopy(H5T_C_S1));
    check(H5Tset_size(type, H5T_VARIABLE));
    set_attribute(name, type, static_cast<const void*>(&text));
  }

 private:
  static hid_t check(hid_t result) {
    if (result < 0) throw std::runtime_error("an HDF5 call failed");
    return result;
  }

  hid_t space(const Shape& shape) {
    return own(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
  }

  std::vector<hid_t> owned_;
  hid_t file_;
};

}  // namespace test
