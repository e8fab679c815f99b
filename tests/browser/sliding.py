"""Using the sliders on Start, Threshold and Studies."""


def slider(page, name):
    return page.get_by_role("slider", name=name)


def slot(page, name):
    return page.locator(f'[data-text="{name}"]').first


def set_by(page):
    return page.get_by_role("combobox", name="Set by")


def along(control, share):
    """The point at this share of a control's width."""
    box = control.bounding_box()
    return {"x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}


def hold(page, control, start, end):
    """Drags, and leaves the mouse button down."""
    page.mouse.move(**along(control, start))
    page.mouse.down()
    page.mouse.move(**along(control, end), steps=4)
