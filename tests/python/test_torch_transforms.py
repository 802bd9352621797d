"""Under PyTorch's derivatives, tracers and compiler, a call is right or refused."""

import numpy as np
import pytest

import psikern

pytestmark = pytest.mark.filterwarnings("ignore")  # tracers warn of much


@pytest.fixture
def torch(torch_backend):
    return torch_backend.module


@pytest.fixture
def x(torch_backend):
    return torch_backend.put([1.0, 2.0, 3.0])


def square(x):
    return psikern.multiply(x, x)


def double_in_place(x):
    y = x + 0
    psikern.scale(y, 2)
    return y


def test_forward_mode_tangents_are_refused(torch, x):
    forward = torch.autograd.forward_ad
    with forward.dual_level():
        dual = forward.make_dual(x.clone(), torch.ones_like(x))
        for call in (
            lambda: square(dual),
            lambda: psikern.sum(dual[1:]),
            lambda: psikern.copy(x, out=dual),
            lambda: psikern.scale(x, dual[0]),
            lambda: psikern.copy(psikern.conjugated(dual)),
        ):
            with pytest.raises(ValueError, match="it has a forward-mode tangent"):
                call()
            with torch.no_grad(), pytest.raises(ValueError, match="it has a forward-mode tangent"):
                call()
        with pytest.raises(TypeError, match=r"^Symmetry: cell .* forward-mode tangent"):
            psikern.Symmetry(dual.cpu().diag(), [np.eye(3, dtype=int)], [[0, 0, 0]], [[0, 0, 0]])
        assert square(dual.detach()).tolist() == square(x).tolist() == [1, 4, 9]


def test_a_factor_that_requires_grad_is_a_constant_with_a_warning(torch, x):
    factor = torch.tensor(2.0, requires_grad=True)
    with pytest.warns(UserWarning, match="^a factor is taken as a constant: it requires grad") as caught:
        psikern.scale(x, factor)
    assert caught[0].filename == __file__
    assert x.tolist() == [2, 4, 6]
    with pytest.raises(ValueError, match=r"^scale: factor cannot be used: it requires grad"):
        torch.func.grad(lambda factor: psikern.scale(x, factor))(factor.detach())


def tracers(torch):
    from torch.fx.experimental.proxy_tensor import make_fx

    def export(function, x):
        module = type("Module", (torch.nn.Module,), {"forward": lambda self, x: function(x)})
        return torch.export.export(module(), (x,), strict=False).module()

    return {
        "jit.trace": lambda function, x: torch.jit.trace(function, x, check_trace=False),
        "make_fx": lambda function, x: make_fx(function)(x),
        "make_fx fake": lambda function, x: make_fx(function, tracing_mode="fake")(x),
        "make_fx pre_dispatch": lambda function, x: make_fx(function, pre_dispatch=True)(x),
        "export": export,
    }


@pytest.mark.parametrize("function", [square, double_in_place, lambda x: x * psikern.sum(x)])
@pytest.mark.parametrize("name", ["jit.trace", "make_fx", "make_fx fake", "make_fx pre_dispatch", "export"])
def test_tracing_is_refused(torch, x, name, function):
    with pytest.raises(ValueError, match="PyTorch is tracing"):
        tracers(torch)[name](function, x)
    assert square(x).tolist() == [1, 4, 9]


@pytest.mark.parametrize("function", [square, double_in_place, lambda x: square(x[1:])])
@pytest.mark.parametrize("name", ["vmap", "jvp", "grad", "jacfwd", "functionalize"])
def test_the_transforms_of_torch_func_are_refused(torch, x, name, function):
    transformed = {
        "vmap": lambda: torch.func.vmap(function)(x.expand(2, 3).clone()),
        "jvp": lambda: torch.func.jvp(function, (x,), (x,)),
        "grad": lambda: torch.func.grad(lambda x: function(x).sum())(x),
        "jacfwd": lambda: torch.func.jacfwd(function)(x),
        "functionalize": lambda: torch.func.functionalize(function)(x),
    }
    with pytest.raises(ValueError, match="cannot be used"):
        transformed[name]()


def test_tensors_without_memory_are_refused(torch, x):
    from torch._subclasses import FakeTensorMode

    class Wrapper(torch.Tensor):
        @classmethod
        def __torch_dispatch__(cls, *arguments):
            return NotImplemented

    wrappers = [
        torch.Tensor._make_wrapper_subclass(Wrapper, (3,), (1,), offset, dtype=x.dtype, device=x.device)
        for offset in (0, 5)
    ]
    for hollow in (x.to("meta"), FakeTensorMode().from_tensor(x), *wrappers):
        with pytest.raises(ValueError, match=r"^sum: x "):
            psikern.sum(hollow)


def test_modes_that_only_watch_are_allowed(torch, x):
    from torch.utils.flop_counter import FlopCounterMode

    with FlopCounterMode(display=False), torch.device(x.device):
        assert square(x).tolist() == [1, 4, 9]


def test_torch_compile_runs_the_calls_between_its_graphs(torch, x):
    def function(x):
        y = double_in_place(square(x + 1))
        return y + psikern.sum(y)

    torch.compiler.reset()
    compiled = torch.compile(function, backend="aot_eager")
    assert compiled(x).tolist() == [66, 76, 90]
    assert compiled(x - 1).tolist() == [30, 36, 46]
    torch.compiler.reset()
    with pytest.raises(torch._dynamo.exc.TorchDynamoException):
        torch.compile(function, backend="aot_eager", fullgraph=True)(x)


@pytest.mark.parametrize("function", [square, lambda x: psikern.scale(np.ones(2), x[0])])
def test_torch_compile_hides_nothing_from_the_checks(torch, x, function):
    forward = torch.autograd.forward_ad
    torch.compiler.reset()
    compiled = torch.compile(function, backend="eager")
    compiled(x)
    with forward.dual_level():
        compiled(x)
        with pytest.raises(ValueError, match="it has a forward-mode tangent"):
            compiled(forward.make_dual(x.clone(), x))
    objects, kind = (pytest.raises, ValueError) if function is square else (pytest.warns, UserWarning)
    with objects(kind, match="it requires grad"):
        compiled(x.clone().requires_grad_())


def test_a_custom_operator_can_be_traced(torch, x):
    operator = torch.library.custom_op(
        f"psikern_test::square_{x.device.type}", square, mutates_args=(), schema="(Tensor x) -> Tensor"
    )
    operator.register_fake(torch.empty_like)
    for name, trace in tracers(torch).items():
        assert trace(lambda x: operator(x), x)(x + 1).tolist() == [4, 9, 16], name
    compiled = torch.compile(lambda x: operator(x) + 1, backend="aot_eager", fullgraph=True)
    assert compiled(x).tolist() == [2, 5, 10]
