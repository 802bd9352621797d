// Apart from the last error, of which libpsikern_mpi must have no copy.
#include "core/error.hpp"

namespace psk {

Failure::Failure(psikern_status code, const Message& reason)
    : std::runtime_error(reason.text()), status(code), message(std::make_shared<Message>(reason)) {}

void refuse_null(const char* name) { refuse(Fault::null, piece::name(name), " is null"); }

}  // namespace psk
