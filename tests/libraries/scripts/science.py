# /// script
# dependencies = ["sympy==1.14.0", "networkx==3.7", "pint==0.26.2", "platformdirs==4.16.0"]
# [tool.hermit]
# capabilities = []
# ///
import networkx
import pint
import sympy

x = sympy.Symbol("x")
print(sympy.solve(x**2 - 2, x), sympy.integrate(sympy.sympify("x * cos(x)"), x))

roads = networkx.Graph()
roads.add_weighted_edges_from([("a", "b", 1), ("b", "c", 1), ("a", "c", 5)])
print(networkx.shortest_path(roads, "a", "c", weight="weight"))

print(f"{pint.UnitRegistry()('26.2 miles').to('km'):.2f}")
