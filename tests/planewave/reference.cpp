#include "planewave/reference.hpp"

namespace test {
namespace {

// Terms k and length - k share their cosines and have opposite sines.
void sum_along(Values& data, Index length, Index stride, int sign) {
  Values roots(length);
  for (Index k = 0; k < length; ++k)
    roots[k] = Wide(std::polar(1.0L, sign * 2 * std::acos(-1.0L) * k / length));
  Values line(length);
  for (Index number = 0; number < static_cast<Index>(data.size()) / length; ++number) {
    Wide* const first = &data[number / stride * stride * length + number % stride];
    for (Index j = 0; j < length; ++j) line[j] = first[j * stride];
    if (std::all_of(line.begin(), line.end(), [](const Wide& x) { return x == 0.0; })) continue;
    for (Index k = 0; 2 * k <= length; ++k) {
      Wide cosines = 0;
      Wide sines = 0;
      for (Index j = 0, turn = 0; j < length; ++j, turn = turn + k < length ? turn + k : turn + k - length) {
        cosines += roots[turn].real() * line[j];
        sines += roots[turn].imag() * line[j];
      }
      const Wide turned(-sines.imag(), sines.real());
      first[(k == 0 ? 0 : length - k) * stride] = cosines - turned;
      first[k * stride] = cosines + turned;
    }
  }
}

void sum_along_all(Values& data, const Triple& box, int sign) {
  sum_along(data, box[2], 1, sign);
  sum_along(data, box[1], box[2], sign);
  sum_along(data, box[0], box[1] * box[2], sign);
}

bool belongs(const Triple& box, const Triple& h, Outline outline, const std::array<double, 3>& shift) {
  if (outline == Outline::half_box)
    return 4 * std::abs(h[0]) <= box[0] && 4 * std::abs(h[1]) <= box[1] && 4 * std::abs(h[2]) <= box[2];
  double radius = 0;
  for (int axis = 0; axis < 3; ++axis) {
    radius += std::pow(
        (static_cast<double>(h[axis]) + shift[axis]) / (static_cast<double>(box[axis]) / 4 + 0.5), 2);
  }
  return outline == Outline::whole_box || radius <= 1;
}

}  // namespace

Index slot(const Triple& box, const Triple& h, Index sign) {
  Index at = 0;
  for (int axis = 0; axis < 3; ++axis)
    at = at * box[axis] + (sign * h[axis] % box[axis] + box[axis]) % box[axis];
  return at;
}

Values conjugate(Values values) {
  for (Wide& value : values) value = std::conj(value);
  return values;
}

Values real_at_origin(const Waves& waves, Values coefficients) {
  for (std::size_t i = 0; i < coefficients.size() && waves.gamma; ++i) {
    if (waves.miller[i % waves.miller.size()] == Triple{}) coefficients[i].imag(0);
  }
  return coefficients;
}

Values sum_waves(const Waves& waves, const Values& coefficients) {
  const Index bands = static_cast<Index>(coefficients.size()) / waves.count();
  Values fields(bands * waves.points());
  for (Index i = 0; i < bands * waves.count(); ++i) {
    const Triple& h = waves.miller[i % waves.count()];
    Wide* const field = &fields[i / waves.count() * waves.points()];
    const Wide c = waves.gamma && h == Triple{} ? coefficients[i].real() : coefficients[i];
    field[slot(waves.box, h, 1)] = c;
    if (waves.gamma) field[slot(waves.box, h, -1)] = std::conj(c);
  }
  sum_along_all(fields, waves.box, 1);
  return fields;
}

Values project_on_waves(const Waves& waves, const Values& fields) {
  Values spectra = fields;
  sum_along_all(spectra, waves.box, -1);
  Values coefficients;
  for (Index start = 0; start < static_cast<Index>(fields.size()); start += waves.points()) {
    for (const Triple& h : waves.miller) {
      coefficients.push_back(spectra[start + slot(waves.box, h, 1)] / static_cast<double>(waves.points()));
    }
  }
  return coefficients;
}

Waves make_waves(const Triple& box, Outline outline, bool gamma, Random& random) {
  Waves waves = {box, {}, gamma};
  std::array<double, 3> shift = {};
  for (double& part : shift) part = gamma ? 0 : random.value<double>() / 4;
  const bool thinned = outline == Outline::ragged || outline == Outline::off_centre;
  for (Index i = 0; i < waves.points(); ++i) {
    Triple h = {i / (box[1] * box[2]) - box[0] / 2, i / box[2] % box[1] - box[1] / 2,
                i % box[2] - box[2] / 2};
    if (!belongs(box, h, outline, shift) || (thinned && h != Triple{} && random.integer(0, 2) == 0)) continue;
    if (gamma && h != Triple{}) {
      if (slot(box, h, 1) >= slot(box, h, -1)) continue;
      if (random.integer(0, 1) == 0) h = {-h[0], -h[1], -h[2]};
    } else if (!gamma && outline == Outline::off_centre) {
      h = {h[0] + box[0] / 3, h[1] - box[1] / 2, h[2] + 5 * box[2] + 2};
    }
    waves.miller.push_back(h);
  }
  random.shuffle(waves.miller);
  return waves;
}

}  // namespace test
